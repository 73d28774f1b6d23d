import pytest
from support import PROJECT, sentio, start


@pytest.fixture(scope="session")
def sample_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "sample"
    sentio(PROJECT / "config.ini", "--model-dir", folder)
    return folder


@pytest.fixture
def serve():
    """Starts a server and gives its address. At the end of the test it must still be up, and stop cleanly."""
    servers = []

    def address_of(model):
        servers.append(start("serve", model, "--port", "0"))
        return servers[-1].stdout.readline().split()[-1]

    yield address_of
    for server in servers:
        assert server.poll() is None
        server.terminate()
        assert server.wait(10) == 0
