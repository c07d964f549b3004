"""The C++ client behind real proxies, which end calls in ways that the server itself never does."""

import json
import subprocess

from proxies import haproxy, nginx
from raid_calls import Raids, ids


class Watch:
    """`raid watch` on a hideout of its own."""

    def __init__(self, program, server, address):
        hideout = Raids(server).CreateHideout(hideout_id="den")
        self.raccoons = ids(hideout.raccoons)
        command = [program, "raid", "watch", "den", "--json", "--server", address, "--cursor", hideout.cursor]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def assert_sees_the_next_change(self, server):
        change = Raids(server).DismissRaccoon(hideout_id="den", raccoon_id=self.raccoons.pop())
        assert json.loads(self.process.stdout.readline())["cursor"] == change.cursor

    def assert_is_cut_off_and_goes_on(self):
        assert any("It resumes by itself" in line for line in self.process.stderr)


def test_a_watch_outlives_the_idle_timeout_of_haproxy(serve, program):
    server = serve("--only", "raid")
    with haproxy(server.address, timeout="1s") as address, Watch(program, server, address) as watch:
        watch.assert_sees_the_next_change(server)
        watch.assert_is_cut_off_and_goes_on()
        watch.assert_sees_the_next_change(server)


def test_a_watch_behind_nginx_outlives_a_killed_server(serve, program):
    server = serve("--only", "raid")
    with nginx(f"grpc_pass {server.address};", "http2") as address, Watch(program, server, address) as watch:
        watch.assert_sees_the_next_change(server)
        server.kill()
        watch.assert_is_cut_off_and_goes_on()
        watch.assert_sees_the_next_change(serve("--only", "raid", listen=server.address))
