package dev.orrery.examples;

import dev.orrery.examples.bank.Bank;
import dev.orrery.examples.chat.Chat;
import dev.orrery.examples.ctl.Ctl;
import dev.orrery.examples.demo.Demo;
import dev.orrery.examples.node.ExampleNode;
import dev.orrery.examples.pipeline.Pipeline;
import dev.orrery.examples.shop.Shop;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;

/** Runs the example that the first argument names. */
public final class Main {
  private static final List<Example> EXAMPLES =
      List.of(
          new Example(
              "demo", Demo::main, "A tour of a three-node cluster that checks what it shows"),
          new Example("bank", Bank::main, "Durable accounts and transfers behind an HTTP API"),
          new Example(
              "shop",
              Shop::main,
              "Carts, orders, stock, a read model and erasure, behind an HTTP API"),
          new Example("chat", Chat::main, "Rooms that span two nodes, for nc and browsers"),
          new Example(
              "pipeline",
              Pipeline::main,
              "A word count of files, on channel threads of other nodes"),
          new Example(
              "node", ExampleNode::main, "One node of a cluster, set up by ORRERY_* variables"),
          new Example("ctl", Ctl::main, "The console's command line"));

  private interface Program {
    void run(String[] args) throws Exception;
  }

  private record Example(String name, Program program, String summary) {}

  private Main() {}

  /** Exits with 2 if there is no such example. */
  public static void main(String[] args) throws Exception {
    String name = args.length == 0 ? "--help" : args[0];
    for (Example example : EXAMPLES) {
      if (example.name().equals(name)) {
        example.program().run(Arrays.copyOfRange(args, 1, args.length));
        return;
      }
    }
    if (List.of("--help", "-h", "help").contains(name)) {
      printUsage(System.out);
    } else {
      System.err.println("There is no example called '" + name + "'.");
      printUsage(System.err);
      System.exit(2);
    }
  }

  private static void printUsage(PrintStream out) {
    out.printf("Usage: examples/run NAME [ARGUMENT...]%n%n");
    EXAMPLES.forEach(example -> out.printf("  %-10s%s%n", example.name(), example.summary()));
  }
}
