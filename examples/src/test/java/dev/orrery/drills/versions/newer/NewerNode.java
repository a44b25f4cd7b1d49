package dev.orrery.drills.versions.newer;

import dev.orrery.drills.versions.Teller;
import dev.orrery.drills.versions.Teller.Request;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** Knows only the second version of {@link Till}. */
public final class NewerNode {
  private NewerNode() {}

  public static void main(String[] args) throws IOException {
    Teller.serve(
        args[0],
        Till.class,
        "older",
        Map.of(
            "deposit",
            new Request<>(
                Till.class, reply -> new Till.Deposit(7, "CHF", Optional.of("tip"), reply)),
            "withdraw",
            new Request<>(Till.class, reply -> new Till.Withdraw(7, reply)),
            "freeze",
            new Request<>(Till.class, Till.Freeze::new)));
  }
}
