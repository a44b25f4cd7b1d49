package dev.orrery.cluster.internal.simulation;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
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
        boolean journals =
            arguments.length == 1 && (sql.contains(" orrery_") || sql.startsWith("PRAGMA journal"));
        Object idle = journals ? database.idleStatements.remove(sql) : null;
        Request request = new Request(idle != null ? idle : call(sqlite, method, arguments), sql);
        request.reusable = journals;
        return proxy(PreparedStatement.class, request);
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

    private boolean reusable;
    private boolean released;
    private @Nullable ResultSet rows;

    Request(Object statement, String prepared) {
      this.statement = statement;
      this.prepared = prepared;
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
        throws Throwable {
      if (method.getName().equals("close")) {
        close();
        return null;
      }
      if (!method.getName().startsWith("execute")) {
        return call(statement, method, arguments);
      }
      // The driver may free a statement that fails.
      boolean wasReusable = reusable;
      reusable = false;
      String sql = arguments != null && arguments[0] instanceof String text ? text : prepared;
      Object result =
          machine == null
              ? call(statement, method, arguments)
              : execute(machine, sql, method, arguments);
      reusable = wasReusable && !(result instanceof Boolean);
      rows = result instanceof ResultSet found ? found : null;
      return result;
    }

    private void close() throws SQLException {
      if (released) {
        return;
      }
      released = true;
      if (reusable && !sqlite.isClosed() && !database.idleStatements.containsKey(prepared)) {
        if (rows != null) {
          rows.close();
        }
        PreparedStatement idle = (PreparedStatement) statement;
        idle.clearBatch();
        database.idleStatements.put(prepared, idle);
      } else {
        ((Statement) statement).close();
      }
      if (machine != null && unanswered) {
        database.answer(machine, !prepared.startsWith("SELECT"));
      }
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
