package dev.orrery.benchmarks.report;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.benchmarks.measure.Sample;
import java.io.IOException;
import java.nio.file.Path;

/** The results for scripts, and samples on their way from a child JVM. */
public final class Json {
  private final ObjectMapper mapper =
      JsonMapper.builder()
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  /** Makes one. */
  public Json() {}

  /** The results, and under {@code figures} what the table shows. */
  public String of(Results results) {
    ObjectNode root = mapper.createObjectNode();
    ArrayNode figures = root.putArray("figures");
    for (Row row : Row.of(results.samples())) {
      ObjectNode figure = mapper.valueToTree(row);
      figure.put("ratio", row.ratio().orElse(null));
      figure.put("gain", row.gain().orElse(null));
      figures.add(figure);
    }
    return root.<ObjectNode>setAll(mapper.<ObjectNode>valueToTree(results)).toPrettyString();
  }

  /** A sample on one line. */
  public String of(Sample sample) {
    return mapper.valueToTree(sample).toString();
  }

  /** Reads what {@link #of(Results)} wrote. */
  public Results results(Path file) throws IOException {
    return mapper.readValue(file.toFile(), Results.class);
  }

  /** Reads what {@link #of(Sample)} wrote. */
  public Sample sample(String line) throws IOException {
    return mapper.readValue(line, Sample.class);
  }
}
