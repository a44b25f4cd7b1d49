package dev.orrery.drills.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import dev.orrery.drills.ledger.Fleet;
import dev.orrery.drills.ledger.Round;
import dev.orrery.drills.versions.newer.NewerNode;
import dev.orrery.drills.versions.older.OlderNode;
import org.junit.jupiter.api.Test;

class VersionsDrill {
  @Test
  void twoVersionsOfAProtocolFailOnlyTheMessagesThatTheyCannotRead() {
    try (Fleet fleet = new Fleet(Lab.loopback("versions", "older", "newer"))) {
      Lab lab = fleet.lab();
      NodeProcess older =
          lab.start("older", Launch.of(OlderNode.class, lab.directory().toString()));
      NodeProcess newer =
          lab.start("newer", Launch.of(NewerNode.class, lab.directory().toString()));
      fleet.join(older, newer);
      try (Round round = new Round(fleet, "versions")) {
        assertThat(newer.ask("deposit"))
            .as("unknown fields are ignored")
            .isEqualTo("Deposit[amount=7]");
        assertThat(older.ask("deposit"))
            .as("a missing field may be optional, or have a default")
            .isEqualTo("Deposit[amount=5, currency=EUR, note=Optional.empty]");
        assertThat(older.ask("withdraw"))
            .as("a renamed field is never read as 0")
            .startsWith("UNDECODABLE")
            .contains("cents");
        assertThat(newer.ask("withdraw")).startsWith("UNDECODABLE").contains("amount");
        assertThat(newer.ask("freeze"))
            .as("an unknown variant")
            .startsWith("UNDECODABLE")
            .contains("Till.Freeze");
        assertThat(older.ask("other-protocol")).startsWith("UNDECODABLE").contains("Safe.Deposit");
        assertThat(newer.ask("deposit")).as("the service goes on").isEqualTo("Deposit[amount=7]");
        assertThat(older.log()).contains("Dead letter", "Till.Freeze");

        round.awaitRecovery();
        round.audit();
        round.assertStayedTogether(fleet.all());
      }
    }
  }
}
