#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>

#include "netsim/report/map.hpp"
#include "netsim/report/markup.hpp"
#include "netsim/report/summary.hpp"

namespace packraid::netsim {
namespace {

constexpr std::string_view style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1d2430; margin: 2rem auto; max-width: 72rem; padding: 0 1rem }
h1 { margin-bottom: .2rem } h2 { font-size: 1.15rem; margin: 0 } body > h2 { margin-top: 1.2rem } p { margin: .3rem 0 }
table { border-collapse: collapse; width: 100%; margin: .8rem 0 }
th, td { text-align: left; padding: .25rem .6rem; border-bottom: 1px solid #e3e7ed; vertical-align: top }
th { color: #5a6577; font-weight: 600 } .number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
section { border: 1px solid #d5dae2; border-radius: 8px; padding: 1rem; margin: 1.2rem 0 }
.badge { border-radius: 4px; padding: .05em .45em; color: #fff; font-size: .85em; white-space: nowrap }
.good { background: #1a7f4b } .bad { background: #c0262d } .neutral { background: #6b7485 }
.quiet, figcaption { color: #5a6577; font-size: .88em } a { color: #0b5cad }
pre { background: #fdf1f1; padding: .7rem; border-radius: 6px; white-space: pre-wrap; overflow-wrap: anywhere }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(20rem, 1fr)); gap: 1rem }
.key { white-space: nowrap } figure { margin: 0 } figure svg { width: 100%; height: auto; max-height: 26rem }
)";

std::string badge(std::string_view kind, std::string_view text) {
  return fmt::format(R"(<span class="badge {}">{}</span>)", kind, text);
}

std::string badge(const RunReport& run) {
  if (run.outcome == Outcome::skipped) return badge("neutral", "skipped");
  if (run.must_fail && run.as_intended()) return badge("neutral", "failed, as meant");
  return badge(run.as_intended() ? "good" : "bad", name_of(run.outcome));
}

std::string key(std::string_view colour, std::string_view label) {
  return fmt::format(R"(<span class="key"><span style="color:{}">&#9632;</span> {}</span> )", colour, label);
}

std::string peer_keys(const RunReport& run) {
  std::string keys;
  for (int peer = 0; peer < run.peers; ++peer) keys += key(peer_colours.at(peer), peer_and_seat(peer));
  return keys;
}

/// To a file of the run's bundle. It is relative to the page, so that the two can be moved together.
std::string bundle_link(const RunReport& run, const std::string& file) {
  const std::filesystem::path path = "bundles" / std::filesystem::path(run.bundle).filename() / file;
  std::string url;
  for (const unsigned char c : path.string()) {
    const bool is_plain = std::isalnum(c) != 0 || c == '/' || c == '.' || c == '-';
    url += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return fmt::format(R"(<a href="{}">{}</a>)", url, escaped(file));
}

std::string evidence_of(const RunReport& run) {
  const std::string trouble = trouble_in(run);
  if (trouble.empty()) return {};
  std::string html = "<pre>" + escaped(trouble) + "</pre>";
  if (run.recording.empty()) return html;
  return html + fmt::format("<p>The recording: {}. To watch it, open it under Recordings in the console.</p>",
                            bundle_link(run, std::filesystem::path(run.recording).filename()));
}

/// A round number that cuts `span` into about five.
double axis_step(double span) {
  const double power = std::pow(10, std::floor(std::log10(span / 5)));
  const double ratio = span / 5 / power;
  return power * (ratio > 5 ? 10 : ratio > 2 ? 5 : 2);
}

std::string latency_plot(const RunReport& run) {
  constexpr double left = 44;
  constexpr double top = 14;
  constexpr double width = 346;
  constexpr double height = 250;
  double max_s = 1;
  double max_ms = 100;
  for (const auto& series : run.latency) {
    for (const auto& [seconds, millis] : series) {
      max_s = std::max<double>(max_s, seconds);
      max_ms = std::max<double>(max_ms, millis * 1.05);
    }
  }
  const auto x = [&](double seconds) { return left + width * seconds / max_s; };
  const auto y = [&](double millis) { return top + height * (1 - millis / max_ms); };

  std::string svg = R"(<svg viewBox="0 0 404 290" font-size="11" fill="#5a6577" role="img">)";
  for (int i = 0; i * axis_step(max_ms) <= max_ms; ++i) {
    const double millis = i * axis_step(max_ms);
    svg += fmt::format(
        R"(<path d="M{} {:.1f}h{}" stroke="#e3e7ed"/><text x="{}" y="{:.1f}" text-anchor="end">{:g}</text>)",
        left, y(millis), width, left - 5, y(millis) + 4, millis);
  }
  for (int i = 0; i * axis_step(max_s) <= max_s; ++i) {
    const double seconds = i * axis_step(max_s);
    svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g} s</text>)", x(seconds),
                       top + height + 16, seconds);
  }
  for (std::size_t peer = 0; peer < run.latency.size(); ++peer) {
    svg += fmt::format(R"(<polyline fill="none" stroke="{}" stroke-opacity=".8" points=")",
                       peer_colours.at(peer));
    for (const auto& [seconds, millis] : run.latency[peer])
      svg += fmt::format("{:.1f},{:.1f} ", x(seconds), y(millis));
    svg += "\"/>";
  }
  return fmt::format(
      "<figure>{}</svg><figcaption>Milliseconds from an input to the frame that shows it: p50 {:.0f}, "
      "p99 {:.0f}. {}</figcaption></figure>",
      svg, run.input_to_frame_p50_ms, run.input_to_frame_p99_ms, peer_keys(run));
}

std::string map_figure(const RunReport& run, const std::string& svg) {
  std::string keys;
  for (const auto& [label, colour] : intent_colours) keys += key(colour, label);
  return fmt::format(
      "<figure>{}<figcaption>Tracks end in a dot. Peers: {}<br>Members: {}"
      "<br>A ring is a member holding in grace; a cross, the start of an attack.</figcaption></figure>",
      svg, peer_keys(run), keys);
}

std::string checks_table(const RunReport& run) {
  std::string rows;
  for (const Check& check : run.checks) {
    rows +=
        fmt::format(R"(<tr><td>{}</td><td>{}</td><td class="quiet">{}</td><td class="quiet">{}</td></tr>)",
                    check.passed ? badge("good", "held") : badge("bad", "failed"), escaped(check.name),
                    escaped(check.expected), escaped(check.happened));
  }
  return fmt::format(
      "<details{}><summary>{} of {} checks held</summary><table><tr><th></th><th>Check</th>"
      "<th>Expected</th><th>Happened</th></tr>{}</table></details>",
      run.as_intended() ? "" : " open", std::ranges::count(run.checks, true, &Check::passed),
      run.checks.size(), rows);
}

std::string section(const RunReport& run, std::size_t number) {
  std::string figures = run.latency.empty() ? "" : latency_plot(run);
  for (const std::string& map : run.maps) figures += map_figure(run, map);
  return fmt::format(
      R"(<section id="run-{}"><h2>{} {}</h2><p>{}</p><p class="quiet">Measured: {}.</p>{}<div class="figures">{}</div>{}</section>)",
      number, escaped(title_of(run)), badge(run), escaped(run.about), describe(run.measured),
      evidence_of(run), figures, checks_table(run));
}

std::string row(const RunReport& run, const std::string& name) {
  std::string cells;
  for (const std::string& cell :
       {std::to_string(run.peers), std::to_string(run.seed), fmt::format("{:.1f} s", run.played_s),
        fmt::format("{:.0f} ms", run.measured.round_trip_p50_ms),
        fmt::format("± {:.0f} ms", run.measured.jitter_ms),
        fmt::format("{:.2f}%", run.measured.loss_percent)}) {
    cells += fmt::format(R"(<td class="number">{}</td>)", cell);
  }
  if (run.outcome == Outcome::skipped)
    cells = fmt::format(R"(<td class="number">{}</td><td colspan="5" class="quiet">{}</td>)", run.peers,
                        escaped(run.reason));
  return fmt::format("<tr><td>{}</td><td>{}</td>{}</tr>\n", badge(run), name, cells);
}

std::string failures_table(const SuiteReport& suite) {
  std::string rows;
  for (const FailureGroup& group : group_failures(suite)) {
    rows += fmt::format(
        R"(<tr><td><a href="#run-{}">{}</a></td><td class="number">{}</td><td>{}</td><td class="number">{}</td><td>{}</td></tr>)",
        group.first - suite.runs.data(), escaped(group.first->scenario), group.first->peers,
        escaped(group.check), rate_of(group), seeds_of(group));
  }
  if (rows.empty()) return {};
  return fmt::format(
      R"(<h2>Failures by check</h2><table><tr><th>Scenario</th><th class="number">Peers</th><th>Check</th>
<th class="number">Rate</th><th>Seeds</th></tr>{}</table>)",
      rows);
}

std::string passed_over_table(const SuiteReport& suite) {
  std::string rows;
  for (const auto& [run, item] : all_passed_over(suite)) {
    rows += fmt::format(
        R"(<tr><td>{}</td><td class="number">{}</td><td>{}<br><span class="quiet">{}</span></td><td>{}</td></tr>)",
        escaped(run->scenario), run->peers, escaped(item->name), escaped(item->place), escaped(item->reason));
  }
  if (rows.empty()) return {};
  return fmt::format(
      R"(<h2>Passed over</h2><table><tr><th>Scenario</th><th class="number">Peers</th><th>What</th>
<th>Why</th></tr>{}</table>)",
      rows);
}

std::string warnings_list(const SuiteReport& suite) {
  std::string items;
  for (const std::string& warning : suite.warnings) items += fmt::format("<li>{}</li>", escaped(warning));
  return items.empty() ? "" : fmt::format("<h2>Warnings</h2><ul>{}</ul>", items);
}

}  // namespace

std::string as_html(const SuiteReport& suite) {
  std::string rows;
  std::string sections;
  for (std::size_t i = 0; i < suite.runs.size(); ++i) {
    const RunReport& run = suite.runs[i];
    // Of many seeds, only the first and those that went wrong get a section.
    const bool shown = run.seed == suite.seed || !run.as_intended();
    rows += row(run, shown ? fmt::format(R"(<a href="#run-{}">{}</a>)", i, escaped(run.scenario))
                           : escaped(run.scenario));
    if (shown) sections += section(run, i) + "\n";
  }
  for (const RunReport& run : suite.skipped) rows += row(run, escaped(run.scenario));
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>packraid cohort report</title><style>{}</style></head><body>
<h1>Cohort report {}</h1>
<p><strong>{}</strong></p>
<p>The {} link at {}, on the {} lane.</p>
<p class="quiet">Build {}, default mission's content {}. {} runs in {:.1f} s, {} cleanup errors.</p>
{}<h2>Runs</h2><table><tr><th></th><th>Scenario</th><th class="number">Peers</th><th class="number">Seed</th><th class="number">Played</th>
<th class="number">Round trip</th><th class="number">Jitter</th><th class="number">Loss</th></tr>
{}</table>
{}</body></html>
)",
                     style, suite.passed() ? badge("good", "passed") : badge("bad", "failed"), suite.reason(),
                     suite.link, escaped(suite.profile), suite.lane, escaped(suite.build), suite.content_hash,
                     suite.runs.size(), suite.took_s, suite.cleanup_errors(),
                     warnings_list(suite) + failures_table(suite) + passed_over_table(suite), rows, sections);
}

}  // namespace packraid::netsim
