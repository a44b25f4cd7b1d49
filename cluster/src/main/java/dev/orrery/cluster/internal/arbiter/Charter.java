package dev.orrery.cluster.internal.arbiter;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.cluster.internal.settings.Endpoint;
import dev.orrery.internal.address.NodeId;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the arbiter's record says: which processes vote, and where members are to be found. Each
 * method that returns a charter gives the next version, for {@link Arbiter#compareAndSet}.
 *
 * @param epoch rises whenever {@code voters} or {@code next} changes
 * @param voters empty while no cluster runs
 * @param next the voters to be, during a change; otherwise empty
 * @param challenge the version that said that the majority is lost, or 0 if none says so
 * @param permitMillis the longest that a voter may go on granting after a read
 * @param grantMillis the longest that a voter may grant for
 * @param contacts members that have started since the voters last changed, the newest first
 */
public record Charter(
    long version,
    long epoch,
    List<Seat> voters,
    List<Seat> next,
    long challenge,
    long permitMillis,
    long grantMillis,
    List<Endpoint> contacts) {

  /** What a record that was never written says. */
  public static final Charter NONE = new Charter(0, 0, List.of(), List.of(), 0, 0, 0, List.of());

  private static final int FORMAT = 1;
  private static final int MAX_CONTACTS = 8;
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A voter: one run of a node, and its member port. */
  public record Seat(NodeId process, Endpoint address) {
    @Override
    public String toString() {
      return process.name();
    }
  }

  public Charter {
    voters = List.copyOf(voters);
    next = List.copyOf(next);
    contacts = List.copyOf(contacts);
  }

  /** How many of so many members should vote. */
  public static int votersAmong(int members) {
    return members >= 5 ? 5 : members >= 3 ? 3 : 1;
  }

  public boolean isJoint() {
    return !next.isEmpty();
  }

  public boolean isChallenged() {
    return challenge != 0;
  }

  /** The voters, and the voters to be. */
  public List<Seat> seats() {
    return Stream.concat(voters.stream(), next.stream()).distinct().toList();
  }

  /** Where to look for members. Any of them may be gone. */
  public List<Endpoint> addresses() {
    return Stream.concat(seats().stream().map(Seat::address), contacts.stream())
        .distinct()
        .toList();
  }

  /** Lets others find a member that is no voter. It disturbs neither a change nor a challenge. */
  public Charter withContact(Endpoint address) {
    List<Endpoint> newest =
        Stream.concat(Stream.of(address), contacts.stream())
            .distinct()
            .limit(MAX_CONTACTS)
            .toList();
    return new Charter(
        version + 1, epoch, voters, next, challenge, permitMillis, grantMillis, newest);
  }

  /** Begins an epoch, which ends any challenge. */
  public Charter withVoters(List<Seat> voters, List<Seat> next) {
    return new Charter(
        version + 1, epoch + 1, voters, next, 0, permitMillis, grantMillis, List.of());
  }

  /** Begins an epoch in which nothing that was granted before is outstanding. */
  public Charter foundedBy(List<Seat> voters, long permitMillis, long grantMillis) {
    return new Charter(
        version + 1, epoch + 1, voters, List.of(), 0, permitMillis, grantMillis, List.of());
  }

  public Charter withChallenge(boolean stands) {
    long since = stands ? version + 1 : 0;
    return new Charter(
        version + 1, epoch, voters, next, since, permitMillis, grantMillis, contacts);
  }

  /** Allows at least these times. They never fall while something may be outstanding. */
  public Charter allowing(long permit, long grant) {
    long longestPermit = Math.max(permitMillis, permit);
    long longestGrant = Math.max(grantMillis, grant);
    return new Charter(
        version + 1, epoch, voters, next, challenge, longestPermit, longestGrant, contacts);
  }

  /** The stored form: one line of JSON. */
  public Arbiter.Entry toEntry() {
    if (version == 0) {
      return Arbiter.Entry.NONE;
    }
    ObjectNode json = JSON.createObjectNode().put("format", FORMAT).put("epoch", epoch);
    write(voters, json.putArray("voters"));
    write(next, json.putArray("next"));
    json.put("challenge", challenge);
    json.put("permitMillis", permitMillis).put("grantMillis", grantMillis);
    ArrayNode addresses = json.putArray("contacts");
    contacts.forEach(contact -> addresses.add(contact.toString()));
    return new Arbiter.Entry(version, json.toString());
  }

  /**
   * Reads the stored form. Fields that it does not know are ignored.
   *
   * @throws IllegalArgumentException if the text is no charter, or one of a later format
   */
  public static Charter from(Arbiter.Entry entry) {
    if (entry.version() == 0) {
      return NONE;
    }
    try {
      JsonNode json = JSON.readTree(entry.text());
      long format = number(json, "format");
      if (format != FORMAT) {
        throw new IllegalArgumentException(
            "it has format " + format + ", and this release knows only format " + FORMAT);
      }
      return new Charter(
          entry.version(),
          number(json, "epoch"),
          items(json, "voters").map(Charter::seat).toList(),
          items(json, "next").map(Charter::seat).toList(),
          number(json, "challenge"),
          number(json, "permitMillis"),
          number(json, "grantMillis"),
          items(json, "contacts").map(contact -> Endpoint.parse(contact.asText())).toList());
    } catch (JsonProcessingException e) {
      throw unreadable(e.getOriginalMessage(), e);
    } catch (IllegalArgumentException e) {
      throw unreadable(String.valueOf(e.getMessage()), e);
    }
  }

  private static IllegalArgumentException unreadable(String why, Exception cause) {
    return new IllegalArgumentException("The arbiter's record cannot be read: " + why, cause);
  }

  private static void write(List<Seat> seats, ArrayNode out) {
    for (Seat seat : seats) {
      out.addObject()
          .put("name", seat.process().name())
          .put("process", HexFormat.of().toHexDigits(seat.process().incarnation()))
          .put("address", seat.address().toString());
    }
  }

  private static Seat seat(JsonNode json) {
    long incarnation = HexFormat.fromHexDigitsToLong(json.required("process").asText());
    return new Seat(
        new NodeId(json.required("name").asText(), incarnation),
        Endpoint.parse(json.required("address").asText()));
  }

  private static long number(JsonNode json, String field) {
    JsonNode value = json.path(field);
    if (!value.isIntegralNumber() || !value.canConvertToLong() || value.longValue() < 0) {
      throw new IllegalArgumentException("\"" + field + "\" must be a number from 0 up");
    }
    return value.longValue();
  }

  private static Stream<JsonNode> items(JsonNode json, String field) {
    if (!json.path(field).isArray()) {
      throw new IllegalArgumentException("\"" + field + "\" must be a list");
    }
    return json.path(field).valueStream();
  }
}
