package dev.orrery.benchmarks.report;

import dev.orrery.benchmarks.measure.Contender;
import dev.orrery.benchmarks.measure.Unit;
import java.util.List;
import java.util.Locale;

/** An SVG with a bar for each ratio, on a logarithmic axis: wins go right of 1×, losses left. */
public final class Chart {
  private static final int WIDTH = 860;
  private static final int TOP = 70;
  private static final int ROW_HEIGHT = 26;
  private static final int AXIS_LEFT = 190;
  private static final int AXIS_RIGHT = 610;
  private static final double LOWEST = 0.25;
  private static final double HIGHEST = 32;

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  /** The chart of every figure that both Orrery and Pekko have. */
  public static String of(Results results) {
    return new Chart()
        .draw(Row.of(results.samples()).stream().filter(row -> row.ratio().isPresent()).toList());
  }

  private String draw(List<Row> rows) {
    int bottom = TOP + rows.size() * ROW_HEIGHT;
    svg.append("<svg xmlns='http://www.w3.org/2000/svg' role='img' font-family='sans-serif'");
    svg.append(" font-size='13' viewBox='0 0 " + WIDTH + " " + (bottom + 16) + "'>\n");
    String title = "Orrery against the better of two Pekko configurations; right of 1× is better";
    svg.append("<title>" + title + "</title>\n");
    box(0, 0, WIDTH, bottom + 16, "#ffffff");
    text(16, 26, "start", title);
    text(WIDTH - 110, TOP - 12, "end", "Orrery");
    text(WIDTH - 16, TOP - 12, "end", "Pekko");
    for (double tick = LOWEST; tick <= HIGHEST; tick *= 2) {
      box(x(tick), TOP - 6, 1, bottom - TOP + 6, tick == 1 ? "#57606a" : "#e1e4e8");
      text(x(tick), TOP - 12, "middle", Unit.TIMES.format(tick));
    }
    for (int i = 0; i < rows.size(); i++) {
      bar(rows.get(i), TOP + i * ROW_HEIGHT);
    }
    return svg.append("</svg>\n").toString();
  }

  private void bar(Row row, int top) {
    double ratio = row.ratio().orElseThrow();
    int left = Math.min(x(1), x(ratio));
    int right = Math.max(x(1), x(ratio));
    int baseline = top + 17;
    box(left, top + 4, right - left, ROW_HEIGHT - 8, ratio < 1 ? "#d1660f" : "#2f6fb7");
    text(16, baseline, "start", row.name());
    text(right + 6, baseline, "start", Unit.TIMES.format(ratio));
    text(
        WIDTH - 110,
        baseline,
        "end",
        row.unit().format(row.median(Contender.ORRERY).orElseThrow()));
    text(WIDTH - 16, baseline, "end", row.unit().format(row.betterPekko().orElseThrow()));
  }

  private static int x(double ratio) {
    double along =
        Math.log(Math.clamp(ratio, LOWEST, HIGHEST) / LOWEST) / Math.log(HIGHEST / LOWEST);
    return AXIS_LEFT + (int) Math.round(along * (AXIS_RIGHT - AXIS_LEFT));
  }

  private void box(int x, int y, int width, int height, String colour) {
    svg.append(
        String.format(
            Locale.ROOT,
            "<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>\n",
            x,
            y,
            width,
            height,
            colour));
  }

  private void text(int x, int y, String anchor, String text) {
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
    svg.append("<text x='" + x + "' y='" + y + "' text-anchor='" + anchor + "' fill='#24292f'>");
    svg.append(escaped).append("</text>\n");
  }
}
