package dev.orrery.spring;

import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Spec;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The bean with which {@code @Bean} methods declare singletons, projections and entities. Each
 * handle is returned at once, to be a bean itself; but this node begins to host only when the
 * context has made all its beans, just before the web server starts. Any thread may call.
 */
public interface Services {
  /**
   * Makes a fresh instance each time, whose constructor takes beans. The class is not a component.
   * One is made and dropped when the context starts, so that a missing bean fails the start.
   */
  <S> Supplier<S> factory(Class<S> service);

  /** As {@link dev.orrery.Host#singleton}; also for the spec of a projection or subscription. */
  <M> Handle<M> singleton(Key<M> key, Spec<M> spec, Hosting hosting);

  /** As {@link dev.orrery.Host#entities}. */
  <M> Entities<M> entities(Key<M> type, Function<String, Spec<M>> specs, Hosting hosting);

  /**
   * As {@link dev.orrery.durable.Journal#entities}, with the journal bean and a {@link #factory}.
   */
  <M, E, S> Entities<M> entities(
      DurableType<M, E, S> type, Class<? extends DurableService<M, E, S>> service, Hosting hosting);
}
