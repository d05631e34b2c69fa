"""Runs the ramp's search against models of a server and of k6, without sending any load."""

import unittest
from collections.abc import Callable

from loadtest.capacity import Finding, Ramp, Trial
from loadtest.scenarios import Stage


def model(fast: int, most: int, calls: int) -> Callable[[Stage], Trial]:
    """A server that is slow beyond `fast` and full beyond `most`, and a k6 of limited `calls`."""

    def run(stage: Stage) -> Trial:
        sent = min(stage.rate, calls * stage.batch)
        return Trial(stage, refused=sent > most, unsent=sent < stage.rate, slow=sent > fast)

    return run


def search(run: Callable[[Stage], Trial], max_rate: int = 10**6) -> Finding:
    return Ramp(Stage("", 50, 1, ("X_WING",)), run, 250).find_capacity(max_rate)


class Search(unittest.TestCase):
    def test_the_capacity_is_close_below_the_true_one(self) -> None:
        for fast in [1, 3, 49, 50, 330, 799, 5000]:
            for calls in [200, 10**6]:
                finding = search(model(fast, fast * 3 // 2, calls))
                self.assertTrue(finding.passed, finding)
                self.assertIn("The server refused", finding.text)
                found = int(finding.text.removeprefix("Capacity at a p99 of 250 ms: ").split()[0])
                self.assertTrue(fast / 1.15 <= found <= fast, (fast, finding))

    def test_batches_take_over_where_single_calls_cannot_be_sent(self) -> None:
        self.assertEqual(
            search(model(800, 800, calls=200)).text,
            "Capacity at a p99 of 250 ms: 800 exchanges a second in Batches of 8."
            " The most that held in single calls was 200."
            " The server refused part of 900 exchanges a second in Batches of 8.",
        )

    def test_a_generator_that_gives_out_fails_the_run_and_says_so(self) -> None:
        finding = search(model(10**6, 10**6, calls=100))
        self.assertFalse(finding.passed)
        self.assertRegex(finding.text, "^The load generator gave out first.* at least 6400 ")

    def test_no_stage_goes_beyond_the_most_that_was_allowed(self) -> None:
        finding = search(model(10**6, 10**6, 10**6), max_rate=120)
        self.assertTrue(finding.passed)
        self.assertRegex(finding.text, "up to --max-rate.* at least 120 ")

    def test_a_server_that_is_never_fast_enough_fails_the_run(self) -> None:
        finding = search(model(0, 100, 10**6))
        self.assertFalse(finding.passed)
        self.assertIn("No rate held at a p99 of 250 ms", finding.text)

    def test_a_wrong_answer_ends_the_search(self) -> None:
        finding = search(lambda stage: Trial(stage, faulty=stage.rate > 50))
        self.assertEqual(finding.passed, False)
        self.assertIn("calls failed or were wrong", finding.text)
