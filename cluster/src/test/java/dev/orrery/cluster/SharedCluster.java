package dev.orrery.cluster;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives a {@link TestCluster} parameter the same three nodes in every test class that has
 * {@code @ExtendWith(SharedCluster.class)}. Tests use names of their own, and close only the nodes
 * that they add.
 */
public final class SharedCluster implements ParameterResolver {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == TestCluster.class;
  }

  @Override
  public TestCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
    // With several forks each class has a root context of its own, but the session is the JVM's.
    return context
        .getStore(ExtensionContext.StoreScope.LAUNCHER_SESSION, ExtensionContext.Namespace.GLOBAL)
        .getOrComputeIfAbsent(
            SharedCluster.class, key -> TestCluster.start(3, ""), TestCluster.class);
  }
}
