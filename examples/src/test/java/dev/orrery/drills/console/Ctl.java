package dev.orrery.drills.console;

import dev.orrery.cluster.internal.ctl.CtlCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;

/** The command line against one loopback port, without the cost of a JVM. */
record Ctl(String port) {
  String run(String... args) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    CtlCommand.commandLine(Map.of("ORRERY_ADMIN_PORT", port)).setOut(out).setErr(out).execute(args);
    return text.toString();
  }
}
