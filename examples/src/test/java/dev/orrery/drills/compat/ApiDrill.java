package dev.orrery.drills.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Node;
import dev.orrery.cluster.Cluster;
import dev.orrery.drills.LastRelease;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.cmp.JarArchiveComparatorOptions.ClassPathMode;
import japicmp.config.Options;
import japicmp.filter.JavadocLikePackageFilter;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares the public API with the last release's. An application may implement any interface, if
 * only as a test double, so a new abstract method counts as a break.
 */
class ApiDrill {
  private static List<JApiClass> classes;

  @BeforeAll
  static void compare(@TempDir Path scratch) throws Exception {
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.setAccessModifier(AccessModifier.PROTECTED);
    for (String internal : List.of("dev.orrery.internal", "dev.orrery.cluster.internal")) {
      options.getFilters().getExcludes().add(new JavadocLikePackageFilter(internal, false));
    }
    options.setClassPathMode(ClassPathMode.TWO_SEPARATE_CLASSPATHS);
    options.setOldClassPath(LastRelease.dependencies().stream().map(Path::toString).toList());
    options.setNewClassPath(
        List.of(System.getProperty("java.class.path").split(File.pathSeparator)));
    List<Path> jars = List.of(jarOf(Node.class, scratch), jarOf(Cluster.class, scratch));
    classes =
        new JarArchiveComparator(options)
            .compare(archives(LastRelease.libraries()), archives(jars));
    assertThat(classes)
        .filteredOn(type -> type.getOldClass().isPresent())
        .extracting(JApiClass::getFullyQualifiedName)
        .contains(Node.class.getName(), Cluster.class.getName());
  }

  @Test
  void whatCompiledAndLinkedStillDoes() {
    List<JApiClass> broken = new ArrayList<>(classes);
    broken.removeIf(type -> type.isBinaryCompatible() && type.isSourceCompatible());

    assertThat(broken.stream().map(JApiClass::getFullyQualifiedName).toList())
        .as(() -> "breaks, marked with ! or *:\n" + changesOf(broken))
        .isEmpty();
  }

  /** japicmp does not look at this. */
  @Test
  void noOpenTypeHasBeenSealed() throws Exception {
    try (ReleaseClasses release = new ReleaseClasses()) {
      for (JApiClass type : classes) {
        String name = type.getFullyQualifiedName();
        if (type.getOldClass().isPresent() && type.getNewClass().isPresent()) {
          Class<?> now = getClass().getClassLoader().loadClass(name);
          assertThat(now.isSealed() && !now.isEnum() && !release.loadClass(name).isSealed())
              .as("%s has become sealed", name)
              .isFalse();
        }
      }
    }
  }

  private static String changesOf(List<JApiClass> types) {
    Options options = Options.newDefault();
    options.setOutputOnlyModifications(true);
    return new StdoutOutputGenerator(options, types).generate();
  }

  private static List<JApiCmpArchive> archives(List<Path> jars) {
    return jars.stream().map(jar -> new JApiCmpArchive(jar.toFile(), "")).toList();
  }

  /** In an IDE the classes are in a folder, which japicmp does not read. */
  private static Path jarOf(Class<?> member, Path scratch) throws Exception {
    Path source = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
    if (!Files.isDirectory(source)) {
      return source;
    }
    Path jar = scratch.resolve(member.getSimpleName() + ".jar");
    String[] arguments = {"-c0f", jar.toString(), "-C", source.toString(), "."};
    assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments))
        .isZero();
    return jar;
  }
}
