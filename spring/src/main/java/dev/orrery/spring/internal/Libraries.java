package dev.orrery.spring.internal;

import com.hazelcast.instance.BuildInfoProvider;
import io.netty.util.Version;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Refuses the versions that Spring Boot's BOM may put in place of ours, and that cannot work. */
final class Libraries {
  static final String HAZELCAST = "5.7.0";
  static final String NETTY = "4.2.20.Final";

  /** The message says what is wrong, and {@link #action} what to add to the build. */
  static final class TooOld extends IllegalStateException {
    private static final long serialVersionUID = 1;

    final String action;

    TooOld(String problem, String action) {
      super(problem + "\n" + action);
      this.action = action;
    }
  }

  private Libraries() {}

  static void check() {
    Version netty = Version.identify().get("netty-transport");
    // A jar that merges others may have lost Netty's file of versions.
    check(
        BuildInfoProvider.getBuildInfo().getVersion(),
        netty == null ? NETTY : netty.artifactVersion());
  }

  static void check(String hazelcast, String netty) {
    List<String> found = new ArrayList<>();
    StringBuilder maven = new StringBuilder();
    StringBuilder gradle = new StringBuilder();
    for (Library library :
        List.of(
            new Library("Hazelcast", "hazelcast.version", hazelcast, HAZELCAST),
            new Library("Netty", "netty.version", netty, NETTY))) {
      if (Arrays.compare(release(library.found), release(library.needed)) < 0) {
        found.add(library.name + " " + library.found);
        maven.append("    <%1$s>%2$s</%1$s>\n".formatted(library.property, library.needed));
        gradle.append("    ext['%s'] = '%s'\n".formatted(library.property, library.needed));
      }
    }
    if (!found.isEmpty()) {
      throw new TooOld(
          "Orrery cannot run on " + String.join(" or ", found) + ", which this build has chosen.",
          """
          Add to the <properties> of pom.xml:

          %s
          or to build.gradle:

          %s
          A build that imports Spring Boot's BOM must import dev.orrery:orrery-bom before it."""
              .formatted(maven, gradle));
    }
  }

  private static int[] release(String version) {
    return Arrays.stream(version.split("\\D+", -1)).limit(2).mapToInt(Integer::parseInt).toArray();
  }

  private record Library(String name, String property, String found, String needed) {}
}
