"""The report of a run: one HTML page that loads nothing."""

import math
from html import escape

from loadtest.capacity import Finding
from loadtest.chart import line_chart, ticks
from loadtest.k6 import Summary
from loadtest.prometheus import POINTS_PER_SERIES, Panel, Series
from loadtest.scenarios import OPERATIONS, OUTCOMES, Stage

PERCENTILES = {"p50": "p(50)", "p99": "p(99)", "p99.9": "p(99.9)"}
MAX_LABELS = 6  # As many as fit below a chart.
STYLE = """
body { font: 14px/1.4 system-ui, sans-serif; color: #222; background: #fff; margin: 1.5em auto;
       padding: 0 1em; max-width: 1400px }
h1, h2 { margin: .7em 0 .3em } h3 { margin: 0; font-size: 1em } p { margin: .3em 0 }
.passed { color: #007a58 } .failed { color: #b3261e }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)); gap: 12px }
figure { margin: 0; padding: 10px; border: 1px solid #ddd; border-radius: 6px }
figure p, svg { font-size: 12px; color: #555; fill: #555 } figure span { white-space: nowrap }
.line { fill: none; stroke-linecap: round; stroke-linejoin: round }
.empty { padding: 4em 0; text-align: center }
i { display: inline-block; width: 10px; height: 10px; margin: 0 4px }
.table { overflow-x: auto; margin: .8em 0 } table { border-collapse: collapse }
th, td { padding: 2px 14px; text-align: right; border-bottom: 1px solid #e3e3e3 }
"""


def stage_table(summary: Summary) -> list[list[str]]:
    rows = [["stage", "offered/s", "right/s", *OUTCOMES, "not sent", "p99 ms"]]
    for stage in summary.stages:
        counts = [summary.value(outcome, stage) for outcome in OUTCOMES]
        numbers = [stage.rate, counts[0] / stage.seconds, *counts, summary.unsent(stage)]
        p99 = "" if stage.hostile else f"{summary.worst_p99_ms(stage):.0f}"
        rows.append([stage.name, *(f"{number:.0f}" for number in numbers), p99])
    return rows


def _timed(summary: Summary) -> list[tuple[Stage, str]]:
    return [
        (stage, operation)
        for stage in summary.stages
        for operation in OPERATIONS
        if not stage.hostile and summary.value("latency", stage, "count", operation) > 0
    ]


def _latency_table(summary: Summary) -> list[list[str]]:
    rows = [["stage", "operation", "calls", "calls/s", *(f"{name} ms" for name in PERCENTILES)]]
    for stage, operation in _timed(summary):
        calls = summary.value("latency", stage, "count", operation)
        times = [summary.value("latency", stage, key, operation) for key in PERCENTILES.values()]
        counts = [f"{calls:.0f}", f"{calls / stage.seconds:.1f}"]
        rows.append([stage.name, operation, *counts, *(f"{time:.2f}" for time in times)])
    return rows


def _table(rows: list[list[str]]) -> str:
    lines = [
        "<tr>" + "".join(f"<{'td' if index else 'th'}>{escape(cell)}" for cell in row)
        for index, row in enumerate(rows)
    ]
    return f'<div class="table"><table>{"".join(lines)}</table></div>'


def _figure(title: str, description: str, chart: str) -> str:
    return f"<figure><h3>{escape(title)}</h3><p>{escape(description)}</p>{chart}</figure>"


def _client_figures(summary: Summary) -> str:
    stages = [stage for stage in summary.stages if not (stage.hostile or stage.flooding)]
    labelled = range(0, len(stages), math.ceil(len(stages) / MAX_LABELS))
    offered: dict[float, str] = {index: f"{stages[index].rate}/s" for index in labelled}
    axis = "Against the exchanges offered in each stage."
    rates: Series = {
        name: [(i, summary.value(name, stage) / stage.seconds) for i, stage in enumerate(stages)]
        for name in ("right", "refused")
    }
    rates["offered"] = [(index, stage.rate) for index, stage in enumerate(stages)]
    figures = [_figure("Throughput", axis, line_chart(rates, "ops", offered, 1))]
    for name, key in PERCENTILES.items():
        series: Series = {}
        for stage, operation in (each for each in _timed(summary) if each[0] in stages):
            seconds = summary.value("latency", stage, key, operation) / 1000
            series.setdefault(operation, []).append((stages.index(stage), seconds))
        figures.append(_figure(f"{name} latency", axis, line_chart(series, "s", offered, 1)))
    return "".join(figures)


def _server_figures(summary: Summary, panels: list[Panel]) -> str:
    seconds = max(stage.start + stage.seconds for stage in summary.stages)
    times = {tick: f"{tick:g} s" for tick in ticks(seconds) if tick <= seconds}
    gap = 3 * math.ceil(seconds / POINTS_PER_SERIES)
    return "".join(
        _figure(panel.title, panel.description, line_chart(panel.series, panel.unit, times, gap))
        for panel in panels
    )


def _paragraph(finding: Finding) -> str:
    return f'<p class="{"passed" if finding.passed else "failed"}">{escape(finding.text)}</p>'


def render(
    scenario: str, setting: str, summary: Summary, findings: list[Finding], panels: list[Panel]
) -> str:
    verdict = "passed" if all(finding.passed for finding in findings) else "failed"
    server = _server_figures(summary, panels) or "<p>Not scraped: give --metrics.</p>"
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>isokex load test: {escape(scenario)}</title><style>{STYLE}</style>
<h1>isokex load test: {escape(scenario)} <span class="{verdict}">{verdict}</span></h1>
<p>{escape(setting)}</p>
{"".join(map(_paragraph, findings))}
<p>An exchange is three calls. It is right if both secrets agree, or if a bad key is turned down;
refused if the server was overloaded; and not sent if all of k6's connections were busy.
The p99 is that of the slowest operation.</p>
{_table(stage_table(summary))}
<h2>As callers saw it</h2><div class="charts">{_client_figures(summary)}</div>
<h2>As the server saw it</h2><div class="charts">{server}</div>
<h2>Latency of successful calls</h2>{_table(_latency_table(summary))}
</html>
"""
