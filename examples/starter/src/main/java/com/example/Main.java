package com.example;

import dev.orrery.Entities;
import dev.orrery.Hosting;
import dev.orrery.cluster.Launcher;
import java.time.Duration;

/** Runs one node, which hosts its share of the greeters. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    Launcher.run(
        args,
        launch -> {
          Entities<Greeter> greeters =
              launch.cluster().entities(Greeter.TYPE, GreeterService::spec, Hosting.anywhere());
          // After a crash of all nodes, the first to return waits about 25 s before it hosts.
          greeters
              .get("world")
              .ask(Greeter.greet(), Duration.ofMinutes(1))
              .whenComplete((answer, error) -> System.out.println(error == null ? answer : error));
        });
  }
}
