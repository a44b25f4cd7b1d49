package dev.orrery.spring.internal;

import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Spec;
import dev.orrery.cluster.Cluster;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.durable.Journal;
import dev.orrery.spring.Services;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.beans.factory.config.AutowireCapableBeanFactory;
import org.springframework.context.SmartLifecycle;

/** Hosts what was declared when the context starts, and leaves the cluster when it stops. */
final class HostedServices implements Services, SmartLifecycle {
  /** Inside web servers, listeners and executors, which call services; outside clients, at 0. */
  private static final int PHASE = 1024;

  private final List<Runnable> declared = new ArrayList<>();
  private final Cluster cluster;
  private final Supplier<Journal> journal;
  private final AutowireCapableBeanFactory beans;
  private volatile boolean started;
  private volatile boolean stopped;

  HostedServices(Cluster cluster, Supplier<Journal> journal, AutowireCapableBeanFactory beans) {
    this.cluster = cluster;
    this.journal = journal;
    this.beans = beans;
  }

  @Override
  public <S> Supplier<S> factory(Class<S> service) {
    // Later, a function of specs may ask for each entity, whose own start shows what is missing.
    if (!started) {
      host(() -> beans.destroyBean(beans.createBean(service)));
    }
    return () -> beans.createBean(service);
  }

  @Override
  public <M> Handle<M> singleton(Key<M> key, Spec<M> spec, Hosting hosting) {
    host(() -> cluster.singleton(key, spec, hosting));
    return cluster.node().lookup(key);
  }

  @Override
  public <M> Entities<M> entities(Key<M> type, Function<String, Spec<M>> specs, Hosting hosting) {
    host(() -> cluster.entities(type, specs, hosting));
    return cluster.node().entities(type);
  }

  @Override
  public <M, E, S> Entities<M> entities(
      DurableType<M, E, S> type,
      Class<? extends DurableService<M, E, S>> service,
      Hosting hosting) {
    Journal opened = journal.get();
    Supplier<? extends DurableService<M, E, S>> instances = factory(service);
    host(() -> opened.entities(cluster, type, instances, hosting));
    return cluster.node().entities(type.key());
  }

  @Override
  public void start() {
    if (stopped) {
      throw new IllegalStateException(
          "A node that has left cannot start again; make a new context");
    }
    List<Runnable> steps;
    synchronized (declared) {
      started = true;
      steps = List.copyOf(declared);
      declared.clear();
    }
    steps.forEach(Runnable::run);
  }

  @Override
  public void stop() {
    stopped = true;
    cluster.close();
  }

  @Override
  public boolean isRunning() {
    return started && !stopped;
  }

  /** Spring 7 pauses a cached test context while others run, and would start it again. */
  @Override
  public boolean isPauseable() {
    return false;
  }

  @Override
  public int getPhase() {
    return PHASE;
  }

  private void host(Runnable step) {
    synchronized (declared) {
      if (!started) {
        declared.add(step);
        return;
      }
    }
    step.run();
  }
}
