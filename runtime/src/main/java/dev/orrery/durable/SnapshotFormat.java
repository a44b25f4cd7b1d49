package dev.orrery.durable;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.codec.CodecTable;
import dev.orrery.internal.codec.JsonType;
import dev.orrery.internal.journal.Snapshot;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * How one type's state is stored, and how its older versions are read. Immutable.
 *
 * @param dropsEvents whether the events that a snapshot covers may be deleted
 */
record SnapshotFormat<S>(
    JsonType<S> current,
    int every,
    int version,
    Map<Integer, Upcast<?, S>> upcasts,
    boolean dropsEvents) {

  /** How an older version is read. */
  record Upcast<O, S>(JsonType<O> old, Function<? super O, ? extends S> toCurrent) {
    S read(String json) throws CodecException {
      return requireNonNull(toCurrent.apply(old.read(json)), "the upcast returned null");
    }

    Upcast<O, S> with(CodecTable codecs) {
      return new Upcast<>(old.with(codecs), toCurrent);
    }
  }

  static <S> SnapshotFormat<S> of(Class<S> state, int every) {
    return new SnapshotFormat<>(EventFormat.jsonOf(state), every, 1, Map.of(), false);
  }

  SnapshotFormat<S> every(int count) {
    return new SnapshotFormat<>(current, count, version, upcasts, dropsEvents);
  }

  SnapshotFormat<S> version(int number) {
    return new SnapshotFormat<>(current, every, number, upcasts, dropsEvents);
  }

  SnapshotFormat<S> droppingEvents() {
    return new SnapshotFormat<>(current, every, version, upcasts, true);
  }

  SnapshotFormat<S> upcast(int oldVersion, Upcast<?, S> upcast) {
    Map<Integer, Upcast<?, S>> wider = new TreeMap<>(upcasts);
    if (wider.put(oldVersion, upcast) != null) {
      throw new IllegalArgumentException("Version " + oldVersion + " already has an upcast");
    }
    return new SnapshotFormat<>(current, every, version, wider, dropsEvents);
  }

  SnapshotFormat<S> with(CodecTable codecs) {
    Map<Integer, Upcast<?, S>> all = new TreeMap<>();
    upcasts.forEach((number, upcast) -> all.put(number, upcast.with(codecs)));
    return new SnapshotFormat<>(current.with(codecs), every, version, all, dropsEvents);
  }

  boolean knows(int storedVersion) {
    return storedVersion == version || upcasts.containsKey(storedVersion);
  }

  /** Only for a version that it {@link #knows}. */
  S read(Snapshot snapshot) throws CodecException {
    return snapshot.version() == version
        ? current.read(snapshot.json())
        : requireNonNull(upcasts.get(snapshot.version())).read(snapshot.json());
  }
}
