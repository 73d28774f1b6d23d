"""A browser sends the server the cookies of every other program on its host."""

import json

from support import call


def test_headers_may_take_64_kib(serve, sample_model):
    address = serve(sample_model)

    def ask(cookie_bytes):
        return call(address, "POST", "/predict", '{"inputs": "good"}', {"Cookie": "a=" + "b" * cookie_bytes})

    expected = ask(1)
    assert expected[0] == 200
    assert ask(9_000) == expected
    assert ask(65_000) == expected
    status, body = ask(70_000)
    assert status == 431
    assert "64 KiB" in json.loads(body)["error"]
