"""Navigation in the report: the keys, the URL and its history, and a narrow window."""

from browser import CTRL
from harness import slow
from report_page import DMA, ReportTest, middle, track

BOX = "e.getBoundingClientRect().toJSON()"


class Navigation(ReportTest):
    def setUp(self):
        super().setUp()
        self.record("run", "--size", "16KiB")
        self.canvas = track(DMA, "descriptor")
        self.descriptors = self.transactions(DMA, "descriptor")

    def select(self, number):
        self.page.click(self.point_at(self.canvas, middle(self.descriptors[number])))

    def state(self):
        return self.view(), self.selected()

    def test_the_keys_still_work_after_close_and_k_undoes_j(self):
        page = self.open()
        self.select(1)
        page.click_on("#details button", "Close")
        self.assertIsNone(self.selected())
        page.press("n")
        self.assertEqual(self.selected(), self.descriptors[2]["id"])
        page.press("z")
        start, seen = self.state(), set()
        # The configuration, six tracks below, ended long before this descriptor.
        for _ in range(6):
            page.press("j")
            seen.add(self.details()["Kind"])
            self.assertAlmostEqual(self.length(), start[0][1] - start[0][0], delta=1000)
        self.assertIn("configuration", seen)
        page.press("Escape")
        for _ in range(6):
            page.press("K")
        self.assertEqual(self.state(), start)

    def test_back_forward_and_a_copied_url_restore_the_view_and_the_selection(self):
        page = self.open()
        opening = self.state()
        self.select(2)
        chosen = self.state()
        page.evaluate("window.before = location.hash")
        page.wheel(self.point_at(self.canvas, middle(self.descriptors[2])), -240, CTRL)
        page.until("location.hash !== before")
        zoomed, fragment = self.state(), page.evaluate("location.hash")
        self.assertNotEqual(zoomed, chosen)
        for steps, state in ((-1, chosen), (-1, opening), (1, chosen)):
            page.go(steps)
            self.assertEqual(self.state(), state)
        copy = self.show(fragment=fragment)
        self.assertEqual(self.state(), zoomed)
        [box] = copy.each(self.canvas, BOX)
        self.assertTrue(0 < box["top"] < 900, box)

    @slow
    def test_a_gesture_makes_one_entry_and_the_plots_lane_is_restored(self):
        page = self.open(fragment="#lane=2")
        self.assertEqual(page.each("#plots select", "e.value"), ["2"])
        entries = page.evaluate("history.length")
        turn = "e.dispatchEvent(new WheelEvent('wheel', {deltaY: -1, ctrlKey: true}))"
        page.each(self.canvas, f"Array.from({{length: 300}}, () => {turn}).length")
        page.until("location.hash.includes('from=')")
        self.assertEqual(page.evaluate("history.length"), entries + 1)
        self.assertIn("lane=2", page.evaluate("location.hash"))

    def test_an_invalid_url_gives_the_initial_view(self):
        markup = "%3Cimg%20src=x%20onerror=console.error(1)%3E"
        page = self.open(fragment=f"#from={markup}&to=9&id={markup}&track={markup}&lane={markup}")
        opening = self.state()
        self.assertIsNone(self.selected())
        self.assertGreater(self.length(), 100_000_000)
        for fragment in (
            "from=9&to=3&id=99999999&at=5&lane=7",
            "from=-1&to=1e400&id=NaN&group=0",
            "%&&=&track=__proto__&__proto__=1&id=constructor",
            f"from=0&to={'9' * 400}",
        ):
            page.evaluate(f"location.hash = '{fragment}'")
            page.settle()
            self.assertEqual(self.state(), opening, fragment)
        page.evaluate(f"location.hash = 'from={'8' * 19}&to={'9' * 19}'")
        page.settle()
        self.assertLessEqual(self.view()[1], self.json("trace", "summary", "run.db")["end_ps"])
        self.assertEqual(page.texts("img"), [])

    def test_in_a_narrow_window_the_details_cover_nothing_and_the_track_stays_in_place(self):
        page = self.open(width=420, height=700)
        page.click(self.point_at(track(DMA, "dma"), middle(self.descriptors[0])))
        point = self.point_at(self.canvas, middle(self.descriptors[0]))
        [before] = page.each(self.canvas, BOX)
        page.click(point)
        self.assertEqual(self.selected(), self.descriptors[0]["id"])
        [after], [panel] = page.each(self.canvas, BOX), page.each("#details", BOX)
        self.assertAlmostEqual(after["top"], before["top"], delta=1)
        self.assertTrue(0 <= panel["top"] - after["bottom"] < 20, (panel, after))
        for box in page.each("canvas", BOX):
            self.assertTrue(box["bottom"] <= panel["top"] or box["top"] >= panel["bottom"])
        self.assertEqual(page.each("html", "e.scrollWidth - e.clientWidth"), [0])
