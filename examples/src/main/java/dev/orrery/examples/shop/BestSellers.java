package dev.orrery.examples.shop;

import dev.orrery.durable.Projection;
import dev.orrery.durable.StoredEvent;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A read model: how many of each product were sold. */
final class BestSellers implements Projection.Handler<Stock.Event> {
  private static final String ADD =
      """
      INSERT INTO best_sellers (product, sold) VALUES (?, ?)
      ON CONFLICT (product) DO UPDATE SET sold = best_sellers.sold + excluded.sold""";
  private static final String TOP =
      "SELECT product, sold FROM best_sellers ORDER BY sold DESC, product LIMIT 10";

  record Row(String product, long sold) {}

  @Override
  public void reset(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE IF NOT EXISTS best_sellers (product TEXT PRIMARY KEY, sold BIGINT NOT NULL)");
      statement.execute("DELETE FROM best_sellers");
    }
  }

  @Override
  public void handle(Connection connection, StoredEvent<Stock.Event> stored) throws SQLException {
    if (stored.event() instanceof Stock.Sold sold) {
      try (PreparedStatement add = connection.prepareStatement(ADD)) {
        add.setString(1, stored.id());
        add.setLong(2, sold.quantity());
        add.executeUpdate();
      }
    }
  }

  static List<Row> top(Connection connection) throws SQLException {
    try (PreparedStatement query = connection.prepareStatement(TOP);
        ResultSet rows = query.executeQuery()) {
      List<Row> top = new ArrayList<>();
      while (rows.next()) {
        top.add(new Row(rows.getString(1), rows.getLong(2)));
      }
      return top;
    }
  }
}
