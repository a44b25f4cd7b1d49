package dev.orrery;

/** Every kind of dispatcher. */
enum Where {
  WORKERS,
  SEQUENTIAL,
  REENTRANT,
  THREAD,
  EVENT_LOOP;

  Dispatcher on(Node node) {
    return switch (this) {
      case WORKERS -> Dispatcher.workers();
      case SEQUENTIAL -> Dispatcher.sequential();
      case REENTRANT -> Dispatcher.reentrant();
      case THREAD -> Dispatcher.thread("tested");
      case EVENT_LOOP -> Dispatcher.eventLoop(node.vertx().getOrCreateContext());
    };
  }
}
