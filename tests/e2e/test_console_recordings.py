"""The console's Recordings page in a browser."""

from admin_port import serving
from browser import chromium
from recordings import released_without_tick
from selenium.webdriver import Keys
from waiting import eventually


def test_a_tick_is_reached_by_its_number_by_steps_and_by_its_mark(program, tmp_path):
    (tmp_path / "old.recording").write_bytes(released_without_tick(100))
    with serving(program, tmp_path, "--dev") as port, chromium() as page:

        def is_at(tick):
            eventually(lambda: page.shows("#caption").endswith(f"tick {tick}"))
            assert page.use("#tick", lambda box: box.get_property("value")) == str(tick)

        page.visit(port.url + "#replay")
        page.type("#upload", str(tmp_path / "old.recording"))
        page.shows("#caption", "tick")
        page.type("#tick", Keys.CONTROL, "a", Keys.NULL, "900", Keys.ENTER)
        is_at(900)
        page.click("#step-back")
        is_at(899)
        page.click("#step-on")
        page.click("#step-on")
        is_at(901)
        page.type("#tick", Keys.CONTROL, "a", Keys.NULL, "99999", Keys.ENTER)
        is_at(1236)

        page.shows("#replay-check", "differ from tick 100")
        page.click_text("#marks button", "at tick 100")
        is_at(100)
        track, mark = [page.use(part, lambda element: element.rect) for part in ("#scrubber", ".track .mark")]
        assert abs((mark["x"] - track["x"] - 8) / (track["width"] - 16) - 100 / 1236) < 0.02
        assert page.errors() == []
