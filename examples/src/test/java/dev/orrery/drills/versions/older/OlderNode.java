package dev.orrery.drills.versions.older;

import dev.orrery.drills.versions.Teller;
import dev.orrery.drills.versions.Teller.Request;
import java.io.IOException;
import java.util.Map;

/** Knows only the first version of {@link Till}. */
public final class OlderNode {
  private OlderNode() {}

  public static void main(String[] args) throws IOException {
    Teller.serve(
        args[0],
        Till.class,
        "newer",
        Map.of(
            "deposit", new Request<>(Till.class, reply -> new Till.Deposit(5, reply)),
            "withdraw", new Request<>(Till.class, reply -> new Till.Withdraw(5, reply)),
            "other-protocol", new Request<>(Safe.class, reply -> new Safe.Deposit(5, reply))));
  }
}
