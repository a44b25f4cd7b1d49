package dev.orrery.cluster.internal.settings;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.orrery.cluster.Certificates;
import dev.orrery.cluster.LogLines;
import io.vertx.core.Future;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsWatchTest {
  @TempDir Path folder;

  private final List<Tls> installed = new ArrayList<>();
  private TlsWatch watch;

  @Test
  void onlyAWholeValidSetReplacesTheOldOneAndEachFaultWarnsOnce() throws Exception {
    String settings = new Certificates(folder).settings("member");
    Tls first = Tls.from(ConfigFactory.parseString(settings)).orElseThrow();
    watch =
        new TlsWatch(
            first,
            tls -> {
              installed.add(tls);
              return Future.succeededFuture();
            });
    Instant now = Instant.now();
    watch.check(now);

    String next = Files.readString(folder.resolve("stranger.crt"));
    Files.writeString(folder.resolve("member.crt"), next.substring(0, next.length() / 2));
    assertKept(now, "not an unencrypted PEM key and its certificate");
    Files.delete(folder.resolve("member.crt"));
    assertKept(now, "does not exist");
    copy("ca.crt", "member.crt");
    copy("stranger.key", "member.key");
    assertKept(now, "the certificate is another key's");
    copy("stranger.crt", "member.crt");
    assertKept(now, "does not vouch for");
    String ca = Files.readString(folder.resolve("ca.crt"));
    Files.writeString(folder.resolve("ca.crt"), next + ca.substring(0, ca.length() / 2));
    assertKept(now, "not a PEM certificate");
    Files.writeString(folder.resolve("ca.crt"), next + ca);
    assertKept(now.plus(Duration.ofDays(1000)), "is not valid now: NotAfter");
    assertKept(now.minus(Duration.ofDays(1)), "is not valid now: NotBefore");

    watch.check(now);
    watch.check(now);
    assertThat(installed).containsExactly(watch.current());
    assertThat(watch.current().identity().getCertValue()).hasToString(next);
  }

  private void assertKept(Instant now, String why) throws Exception {
    try (LogLines log = new LogLines()) {
      watch.check(now);
      watch.check(now);
      assertThat(log.warnings())
          .filteredOn(line -> line.startsWith("Keeping the certificate"))
          .singleElement()
          .asString()
          .contains(why);
    }
    assertThat(installed).isEmpty();
  }

  private void copy(String from, String to) throws Exception {
    Files.copy(folder.resolve(from), folder.resolve(to), REPLACE_EXISTING);
  }
}
