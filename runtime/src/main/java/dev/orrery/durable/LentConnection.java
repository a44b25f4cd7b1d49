package dev.orrery.durable;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;

/** A connection for the application, whose transaction only the journal can end. */
final class LentConnection {
  private LentConnection() {}

  /** Closing it does nothing, as libraries expect of a connection that they were given. */
  static Connection of(Connection connection) {
    return (Connection)
        Proxy.newProxyInstance(
            LentConnection.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
              String name = method.getName();
              if (name.equals("close")) {
                return null;
              }
              if (name.equals("commit")
                  || name.equals("setAutoCommit")
                  || (name.equals("rollback") && arguments == null)) {
                throw new SQLException(
                    "The journal ends this transaction itself; do not call Connection." + name);
              }
              try {
                return method.invoke(connection, arguments);
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              }
            });
  }
}
