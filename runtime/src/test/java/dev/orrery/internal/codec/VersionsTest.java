package dev.orrery.internal.codec;

import static dev.orrery.internal.codec.Wires.cross;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.WireDefault;
import dev.orrery.WireName;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Two versions of one protocol, side by side. */
class VersionsTest {
  @WireName("Account")
  sealed interface Old {
    record Deposit(long amount) implements Old {}

    record Withdraw(long amount) implements Old {}

    record Close(String why) implements Old {}

    record Limit(int most) implements Old {}

    record Tag(String tag) implements Old {}

    enum Mode implements Old {
      FROZEN
    }
  }

  @WireName("Account")
  sealed interface New {
    record Deposit(
        @WireDefault("EUR") String currency,
        long amount,
        Optional<String> note,
        @WireDefault("[1, 2]") List<Integer> codes,
        @WireDefault("1970-01-01T00:00:00Z") Instant at)
        implements New {}

    record Withdraw(long cents) implements New {}

    sealed interface Admin extends New {
      @WireName("Account.Close")
      record Terminate(@WireName("why") String reason) implements Admin {}
    }

    record Limit(long most) implements New {}

    record Tag(long tag) implements New {}

    record Audit() implements New {}

    @WireName("Mode")
    enum State implements New {
      @WireName("FROZEN")
      LOCKED,
      DORMANT
    }
  }

  sealed interface Other {
    record Deposit(long amount) implements Other {}
  }

  record Positive(long amount) {
    Positive {
      if (amount < 0) {
        throw new IllegalArgumentException("negative");
      }
    }
  }

  @WireName("VersionsTest.Positive")
  record Unchecked(long amount) {}

  @Test
  void theBytesAreTheDocumentedOnes() throws Exception {
    assertThat(HexFormat.of().formatHex(Wires.codecs().of(Old.class).encode(new Old.Deposit(2))))
        .isEqualTo("0f" + "4163636f756e742e4465706f736974" + "bf" + "66616d6f756e74" + "02" + "ff");
  }

  @Test
  void aMissingFieldIsEmptyOrItsDefault() throws Exception {
    assertThat(cross(Old.class, new Old.Deposit(5), New.class))
        .isEqualTo(new New.Deposit("EUR", 5, Optional.empty(), List.of(1, 2), Instant.EPOCH));
  }

  @Test
  void unknownFieldsAreIgnored() throws Exception {
    New sent = new New.Deposit("USD", 5, Optional.of("rent"), List.of(3), Instant.EPOCH);
    assertThat(cross(New.class, sent, Old.class)).isEqualTo(new Old.Deposit(5));
  }

  @Test
  void aRenamedAmountIsNeverReadAsZero() {
    assertThatThrownBy(() -> cross(Old.class, new Old.Withdraw(5), New.class))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("Withdraw.cents: the field is missing");
  }

  @Test
  void wireNamesCarryRenamesBothWays() throws Exception {
    New terminate = new New.Admin.Terminate("moved");
    assertThat(cross(Old.class, new Old.Close("moved"), New.class)).isEqualTo(terminate);
    assertThat(cross(New.class, terminate, Old.class)).isEqualTo(new Old.Close("moved"));
    assertThat(cross(Old.class, Old.Mode.FROZEN, New.class)).isEqualTo(New.State.LOCKED);
  }

  @Test
  void anUnknownVariantOrConstantFailsOnlyThatMessage() throws Exception {
    WireType<New> sender = Wires.codecs().of(New.class);
    WireType<Old> receiver = Wires.codecs().of(Old.class);
    assertThatThrownBy(() -> receiver.decode(sender.encode(new New.Audit())))
        .hasMessageContaining("'Account.Audit'");
    assertThatThrownBy(() -> receiver.decode(sender.encode(New.State.DORMANT)))
        .hasMessageContaining("'DORMANT' is not a constant");
    assertThat(receiver.decode(sender.encode(New.State.LOCKED))).isEqualTo(Old.Mode.FROZEN);
  }

  @Test
  void aNumberCrossesOnlyIfItFitsAndTextIsNoNumber() throws Exception {
    assertThat(cross(New.class, new New.Limit(7), Old.class)).isEqualTo(new Old.Limit(7));
    assertThatThrownBy(() -> cross(New.class, new New.Limit(1L << 32), Old.class))
        .hasMessageContaining("Limit.most: the number does not fit int");
    assertThatThrownBy(() -> cross(Old.class, new Old.Tag("1"), New.class))
        .hasMessageContaining("Tag.tag: expected a whole number but found text");
  }

  @Test
  void anotherProtocolIsRefusedEvenIfItLooksTheSame() {
    assertThatThrownBy(() -> cross(Other.class, new Other.Deposit(1), Old.class))
        .hasMessageContaining("'VersionsTest.Other.Deposit'");
    assertThatThrownBy(() -> cross(String.class, "text", byte[].class))
        .hasMessageContaining("sent as 'String'");
  }

  @Test
  void theReceiversConstructorChecksWhatArrives() {
    assertThatThrownBy(() -> cross(Unchecked.class, new Unchecked(-1), Positive.class))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("negative");
  }
}
