package dev.orrery.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Handle;
import dev.orrery.Reply;
import dev.orrery.WireDefault;
import dev.orrery.WireName;
import dev.orrery.cluster.testkit.TestCluster;
import dev.orrery.internal.codec.JsonType;
import java.util.Currency;
import java.util.List;
import lombok.Builder;
import lombok.Data;
import lombok.Singular;
import lombok.Value;
import org.junit.jupiter.api.Test;

/** Compiled without the names of parameters. */
class LombokTest {
  @Value(staticConstructor = "of")
  static class Money {
    @WireName("amount")
    long cents;

    @WireDefault("EUR")
    Currency currency;
  }

  @Value
  @Builder
  static class Transfer {
    String from;
    String to;
    @Singular List<Money> parts;
  }

  @Value
  static class Check {
    Transfer transfer;
    Reply<Transfer> reply;
  }

  @Data
  static class Bean {
    private String name;
  }

  static final class Swapped {
    final int low;
    final int high;

    Swapped(int high, int low) {
      this.low = low;
      this.high = high;
    }
  }

  @Test
  void valuesCrossALinkWithNothingRegistered() {
    Transfer sent =
        Transfer.builder()
            .from("ada")
            .to("bob")
            .part(Money.of(5, Currency.getInstance("PLN")))
            .build();
    try (TestCluster cluster = TestCluster.start(1, 2, member -> {})) {
      Handle<Check> bank =
          Echo.across(
              cluster, Check.class, (context, check) -> check.reply.complete(check.transfer));
      assertThat(bank.<Transfer>call(reply -> new Check(sent, reply)))
          .isEqualTo(sent)
          .isNotSameAs(sent);
    }
  }

  @Test
  void theRulesForChangeAreThoseOfRecords() throws Exception {
    assertThat(JsonType.ofEvent(Money.class).read("{\"amount\":5}"))
        .isEqualTo(Money.of(5, Currency.getInstance("EUR")));
  }

  @Test
  void aMutableClassIsRefusedAndFieldsAreNeverSwapped() throws Exception {
    assertThatThrownBy(() -> JsonType.ofEvent(Bean.class).write(new Bean()))
        .hasMessageContainingAll("Bean.name can change", "make it final");
    JsonType<Swapped> json = JsonType.ofEvent(Swapped.class);
    assertThatThrownBy(() -> json.read(json.write(new Swapped(9, 1))))
        .hasMessageContainingAll("did not keep the value of low", "-parameters");
  }
}
