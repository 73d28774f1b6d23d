import random

import pytest
from support import PROJECT, sentio, start


@pytest.fixture(scope="session")
def sample_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "sample"
    sentio(PROJECT / "config.ini", "--model-dir", folder)
    return folder


@pytest.fixture(scope="session")
def targeted_data(tmp_path_factory):
    """Sentences about two things each, which the word after each one judges."""
    chance = random.Random(0)
    lines = ["text,target,label"]
    for day in range(300):
        things = chance.sample(["food", "waiter", "wine list", "room", "price", "view"], 2)
        words = chance.choices(["great", "rude"], k=2)
        text = f"{'on day ' * (day % 3)}{day} the {things[0]} was {words[0]} but the {things[1]} was {words[1]}"
        for thing, word in zip(things, words, strict=True):
            lines.append(f"{text},{thing},{'positive' if word == 'great' else 'negative'}")
    path = tmp_path_factory.mktemp("targeted") / "targeted.csv"
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="session")
def targeted_model(targeted_data):
    sentio("train", "--train-data", targeted_data, "--model", "rnn_attention", "--folds", 0, cwd=targeted_data.parent)
    return targeted_data.parent / "model_data/targeted"


@pytest.fixture
def serve():
    """Starts a server and gives its address. At the end of the test it must still be up, and stop cleanly."""
    servers = []

    def address_of(model, *flags):
        servers.append(start("serve", model, "--port", "0", *flags))
        return servers[-1].stdout.readline().split()[-1]

    yield address_of
    for server in servers:
        assert server.poll() is None
        server.terminate()
        assert server.wait(10) == 0


@pytest.fixture(scope="session")
def extractor_model(targeted_data):
    folder = targeted_data.parent / "extractor"
    sentio("train", "--train-data", targeted_data, "--model", "extractor", "--model-dir", folder)
    return folder
