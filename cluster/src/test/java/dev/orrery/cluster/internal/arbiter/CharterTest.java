package dev.orrery.cluster.internal.arbiter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.orrery.cluster.internal.arbiter.Arbiter.Entry;
import dev.orrery.cluster.internal.arbiter.Charter.Seat;
import dev.orrery.cluster.internal.settings.Endpoint;
import dev.orrery.internal.address.NodeId;
import java.util.List;
import org.junit.jupiter.api.Test;

class CharterTest {
  private static final Seat ADA = new Seat(new NodeId("a\"da", -2), new Endpoint("::1", 5701));
  private static final String STORED =
      """
      {"format":1,"epoch":1,"voters":[{"name":"a\\"da","process":"fffffffffffffffe",\
      "address":"[::1]:5701"}],"next":[],"challenge":2,"permitMillis":15000,"grantMillis":1800,\
      "contacts":["db:1"]}""";

  private final Charter charter =
      Charter.NONE
          .foundedBy(List.of(ADA), 15_000, 1_800)
          .withChallenge(true)
          .withContact(new Endpoint("db", 1));

  @Test
  void theStoredFormIsFixed() {
    assertThat(charter.toEntry()).isEqualTo(new Entry(3, STORED));
    assertThat(Charter.from(new Entry(3, STORED))).isEqualTo(charter);
    assertThat(Charter.from(Entry.NONE)).isEqualTo(Charter.NONE);
  }

  @Test
  void aFieldOfALaterReleaseIsIgnored() {
    assertThat(Charter.from(new Entry(3, "{\"more\":1," + STORED.substring(1)))).isEqualTo(charter);
  }

  @Test
  void aDamagedRecordIsNeverTakenForAnEmptyOne() {
    for (String text :
        List.of(
            "", "{}", "[", STORED.replace("\"voters\"", "\"v\""), STORED.replace(":1,", ":2,"))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Charter.from(new Entry(3, text)))
          .withMessageStartingWith("The arbiter's record cannot be read: ");
    }
  }

  @Test
  void onlyTheNewestContactsAreKept() {
    Charter busy = charter;
    for (int port = 1; port <= 20; port++) {
      busy = busy.withContact(new Endpoint("host", port));
    }

    assertThat(busy.addresses()).hasSize(9).startsWith(ADA.address(), new Endpoint("host", 20));
    assertThat(busy.challenge()).isEqualTo(charter.challenge());
  }
}
