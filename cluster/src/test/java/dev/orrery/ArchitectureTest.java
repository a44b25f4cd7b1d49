package dev.orrery;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.orrery.cluster.Cluster;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.net.URL;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The layout of the runtime and the cluster: what is public, and which way imports point. */
class ArchitectureTest {
  private static final JavaClasses RUNTIME =
      new ClassFileImporter().importUrl(moduleOf(Node.class));
  private static final JavaClasses CLASSES =
      new ClassFileImporter().importUrls(List.of(moduleOf(Node.class), moduleOf(Cluster.class)));

  /** Each may use only those after it. */
  private static final List<String> CLUSTER_LAYERS =
      List.of("launcher", "admin", "placement", "directory", "link", "membership");

  private static URL moduleOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  private static String layer(String name) {
    return "dev.orrery.cluster.internal." + name + "..";
  }

  @Test
  void theRuntimeKnowsNothingOfHazelcastOrTheCluster() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("com.hazelcast..", "io.vertx.spi.cluster..", "dev.orrery.cluster..")
        .check(RUNTIME);
  }

  @Test
  void internalPackagesHaveNoCycles() {
    slices().matching("dev.orrery.internal.(**)").should().beFreeOfCycles().check(CLASSES);
    slices().matching("dev.orrery.cluster.internal.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theClustersImportsPointOneWay() {
    for (int i = 1; i < CLUSTER_LAYERS.size(); i++) {
      String[] above =
          CLUSTER_LAYERS.stream().limit(i).map(ArchitectureTest::layer).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(layer(CLUSTER_LAYERS.get(i)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(above)
          .check(CLASSES);
    }
  }

  @Test
  void onlySixPackagesArePublic() {
    classes()
        .that()
        .resideOutsideOfPackage("..internal..")
        .should()
        .resideInAnyPackage(
            "dev.orrery",
            "dev.orrery.net",
            "dev.orrery.durable",
            "dev.orrery.testkit",
            "dev.orrery.cluster",
            "dev.orrery.cluster.testkit")
        .check(CLASSES);
  }

  @Test
  void noPublicSignatureNamesAnInternalType() {
    List<String> signatures =
        CLASSES.stream()
            .filter(type -> !type.getPackageName().contains(".internal"))
            .map(JavaClass::reflect)
            .filter(type -> isPublished(type.getModifiers()))
            .flatMap(ArchitectureTest::signaturesOf)
            .toList();

    assertThat(signatures).isNotEmpty().filteredOn(text -> text.contains(".internal.")).isEmpty();
  }

  private static Stream<String> signaturesOf(Class<?> type) {
    Stream<String> supertypes =
        Stream.concat(
                Stream.ofNullable(type.getGenericSuperclass()),
                Stream.of(type.getGenericInterfaces()))
            .map(Type::getTypeName)
            .map(supertype -> type.toGenericString() + " extends " + supertype);
    Stream<String> code =
        Stream.<Executable>concat(
                Stream.of(type.getDeclaredMethods()), Stream.of(type.getDeclaredConstructors()))
            .filter(member -> isPublished(member.getModifiers()))
            .map(Executable::toGenericString);
    Stream<String> fields =
        Stream.of(type.getDeclaredFields())
            .filter(field -> isPublished(field.getModifiers()))
            .map(Field::toGenericString);
    return Stream.of(supertypes, code, fields).flatMap(signatures -> signatures);
  }

  private static boolean isPublished(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }
}
