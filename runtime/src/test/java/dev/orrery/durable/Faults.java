package dev.orrery.durable;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/** A way to a real database that a test can cut, at any time or around a commit. */
final class Faults {
  /** Runs in place of one commit. */
  interface Fault {
    void around(Commit commit) throws Throwable;
  }

  interface Commit {
    void run() throws Throwable;
  }

  final AtomicInteger commits = new AtomicInteger();
  final Queue<Fault> atNextCommits = new ConcurrentLinkedQueue<>();
  volatile boolean down;
  private final TestDatabase database;

  Faults(TestDatabase database) {
    this.database = database;
  }

  static SQLException broken() {
    return new SQLException("the connection broke");
  }

  DataSource source() {
    return proxy(
        DataSource.class,
        (method, arguments) -> {
          if (down) {
            throw new SQLException("connection refused");
          }
          return wrap(database.connect());
        });
  }

  private Connection wrap(Connection connection) {
    return proxy(
        Connection.class,
        (method, arguments) -> {
          Object result = method.invoke(connection, arguments);
          return result instanceof Statement statement
              ? wrap(statement, method.getReturnType(), arguments)
              : result;
        });
  }

  private Object wrap(Statement statement, Class<?> type, Object[] prepared) {
    return proxy(
        type,
        (method, arguments) -> {
          Object[] text = prepared != null ? prepared : arguments;
          boolean isCommit =
              method.getName().startsWith("execute")
                  && (text[0].equals("COMMIT") || text[0].toString().contains("WITH base"));
          if (!isCommit) {
            return method.invoke(statement, arguments);
          }
          commits.incrementAndGet();
          Object[] result = {null};
          Commit commit = () -> result[0] = method.invoke(statement, arguments);
          Fault fault = atNextCommits.poll();
          if (fault == null) {
            commit.run();
          } else {
            fault.around(commit);
          }
          return result[0];
        });
  }

  private interface Handler {
    Object handle(Method method, Object[] arguments) throws Throwable;
  }

  private static <T> T proxy(Class<T> type, Handler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            Faults.class.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              try {
                return handler.handle(method, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
