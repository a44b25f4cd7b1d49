package dev.orrery.benchmarks.pekko;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.benchmarks.measure.Certificate;
import dev.orrery.benchmarks.measure.Ports;
import java.util.List;
import java.util.Map;
import org.apache.pekko.actor.ActorSystem;
import org.jspecify.annotations.Nullable;

/** Starts actor systems from the sections of pekko.conf. */
record PekkoSettings(boolean tuned) {
  static final String SYSTEM = "benchmark";

  ActorSystem local() {
    return start(Map.of(), List.of("common"), List.of("tuned"));
  }

  ActorSystem withFineTimers() {
    return start(Map.of(), List.of("common"), List.of("tuned", "tuned-timers"));
  }

  ActorSystem remote(int port, @Nullable Certificate certificate) {
    String artery = "pekko.remote.artery.";
    Config own =
        ConfigFactory.parseMap(
            Map.of(artery + "canonical.hostname", Ports.HOST, artery + "canonical.port", port));
    if (certificate != null) {
      String engine = artery + "ssl.config-ssl-engine.";
      own =
          own.withFallback(
              ConfigFactory.parseMap(
                  Map.of(
                      artery + "transport",
                      "tls-tcp",
                      engine + "key-store",
                      certificate.keyStore(),
                      engine + "trust-store",
                      certificate.keyStore(),
                      engine + "key-store-password",
                      Certificate.PASSWORD,
                      engine + "key-password",
                      Certificate.PASSWORD,
                      engine + "trust-store-password",
                      Certificate.PASSWORD)));
    }
    return start(own.root().unwrapped(), List.of("common", "remote"), List.of("tuned"));
  }

  ActorSystem clustered(int port) {
    String canonical = "pekko.remote.artery.canonical.";
    return start(
        Map.of(canonical + "hostname", Ports.HOST, canonical + "port", port),
        List.of("common", "cluster"),
        List.of("tuned-cluster", "tuned-detection"));
  }

  ActorSystem oneOfThree(int port, int seed) {
    String canonical = "pekko.remote.artery.canonical.";
    List<String> seeds = List.of("pekko://" + SYSTEM + "@" + Ports.HOST + ":" + seed);
    return start(
        Map.of(
            canonical + "hostname",
            Ports.HOST,
            canonical + "port",
            port,
            "pekko.cluster.seed-nodes",
            seeds),
        List.of("common", "cluster", "trio", "remote"),
        List.of("tuned", "tuned-cluster", "tuned-trio"));
  }

  ActorSystem persistent(String url) {
    return start(
        Map.of("jdbc-journal.slick.db.url", tuned ? url + "&reWriteBatchedInserts=true" : url),
        List.of("common", "persistence"),
        List.of("tuned", "tuned-persistence"));
  }

  private ActorSystem start(Map<String, ?> own, List<String> always, List<String> ifTuned) {
    int cores = Runtime.getRuntime().availableProcessors();
    Config file =
        ConfigFactory.parseResources("pekko.conf")
            .withFallback(ConfigFactory.parseMap(Map.of("cores", cores)))
            .resolve();
    Config config = ConfigFactory.parseMap(own);
    for (String section : tuned ? ifTuned : List.<String>of()) {
      config = config.withFallback(file.getConfig(section));
    }
    for (String section : always) {
      config = config.withFallback(file.getConfig(section));
    }
    return ActorSystem.create(SYSTEM, ConfigFactory.load(config));
  }
}
