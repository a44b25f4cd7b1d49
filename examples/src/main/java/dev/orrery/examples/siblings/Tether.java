package dev.orrery.examples.siblings;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * Where a sibling starts. Its standard input is a pipe from its parent, which the operating system
 * closes however the parent ends.
 */
final class Tether {
  private Tether() {}

  /** Takes the real main class, then that class's arguments. */
  public static void main(String[] args) throws ReflectiveOperationException {
    Thread.ofPlatform().name("tether").daemon().start(Tether::endWithParent);
    Method main = Class.forName(args[0]).getMethod("main", String[].class);
    main.setAccessible(true);
    try {
      main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
    } catch (InvocationTargetException e) {
      // A node's threads would keep the failed process alive, and its parent waiting.
      Thread self = Thread.currentThread();
      self.getUncaughtExceptionHandler().uncaughtException(self, e.getTargetException());
      System.exit(1);
    }
  }

  private static void endWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException ignored) {
      // A broken pipe means the same as a closed one.
    }
    Runtime.getRuntime().halt(1);
  }
}
