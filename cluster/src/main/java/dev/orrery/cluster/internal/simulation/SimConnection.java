package dev.orrery.cluster.internal.simulation;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * One connection to the simulated database. A lone statement, or a whole transaction, is one round
 * trip: it waits before it runs, and again after.
 */
final class SimConnection implements InvocationHandler {
  private final SimDatabase database;
  private final @Nullable SimMachine machine;
  private final Connection sqlite;
  private boolean closed;

  private SimConnection(SimDatabase database, @Nullable SimMachine machine) {
    this.database = database;
    this.machine = machine;
    sqlite = database.sqlite();
  }

  /** With no machine it is the test's own, and meets no delay and no fault. */
  static Connection open(SimDatabase database, @Nullable SimMachine machine) {
    return proxy(Connection.class, new SimConnection(database, machine));
  }

  boolean isOf(SimMachine process) {
    return machine == process;
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    switch (method.getName()) {
      case "close", "abort" -> {
        close();
        return null;
      }
      case "isClosed" -> {
        return closed;
      }
      case "equals" -> {
        return proxy == arguments[0];
      }
      case "createStatement" -> {
        return proxy(Statement.class, new Request(call(sqlite, method, arguments), ""));
      }
      case "prepareStatement" -> {
        String sql = (String) arguments[0];
        arguments[0] = database.rewrite(sql);
        return proxy(PreparedStatement.class, new Request(call(sqlite, method, arguments), sql));
      }
      default -> {
        return call(sqlite, method, arguments);
      }
    }
  }

  private void close() throws SQLException {
    closed = true;
    if (sqlite.isClosed()) {
      return;
    }
    if (database.writer == this) {
      database.rollBack();
    } else if (machine == null && !sqlite.getAutoCommit()) {
      sqlite.rollback();
      sqlite.setAutoCommit(true);
    }
  }

  /** One statement. */
  private final class Request implements InvocationHandler {
    private final Object statement;
    private final String prepared;

    /** A query's answer is delayed when it is closed, so that no cursor is open meanwhile. */
    private boolean unanswered;

    Request(Object statement, String prepared) {
      this.statement = statement;
      this.prepared = prepared;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      if (machine != null && method.getName().startsWith("execute")) {
        String sql = arguments != null && arguments[0] instanceof String text ? text : prepared;
        return execute(machine, sql, method, arguments);
      }
      Object result = call(statement, method, arguments);
      if (machine != null && unanswered && method.getName().equals("close")) {
        unanswered = false;
        database.answer(machine, !prepared.startsWith("SELECT"));
      }
      return result;
    }

    private Object execute(SimMachine from, String sql, Method method, Object[] arguments)
        throws Throwable {
      if (sql.startsWith("PRAGMA")) {
        return method.getName().equals("execute") ? false : call(statement, method, arguments);
      }
      boolean inTransaction = database.writer == SimConnection.this;
      if (!inTransaction && !sql.equals("ROLLBACK")) {
        database.request(from);
      }
      if (closed || (!inTransaction && sql.equals("ROLLBACK"))) {
        throw new SQLException("the connection to the test cluster's database has ended", "08003");
      }
      Object result = call(statement, method, arguments);
      if (sql.startsWith("BEGIN")) {
        database.writer = SimConnection.this;
      } else if (sql.equals("COMMIT") || sql.equals("ROLLBACK")) {
        database.writer = null;
        database.answer(from, sql.equals("COMMIT"));
      } else if (!inTransaction && method.getName().equals("executeQuery")) {
        unanswered = true;
      } else if (!inTransaction) {
        database.answer(from, true);
      }
      return result;
    }
  }

  private Object call(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      database.noteFailure(e.getTargetException());
      throw e.getTargetException();
    }
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    ClassLoader loader = SimConnection.class.getClassLoader();
    return type.cast(Proxy.newProxyInstance(loader, new Class<?>[] {type}, handler));
  }
}
