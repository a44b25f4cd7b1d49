package dev.orrery.cluster.internal.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.LoggerFactory;

/**
 * Each safety rule of the charter, the code that is the rule, and the test that fails without it.
 * With {@code -Dmutate=true}, each is taken out of a copy of its source, and that is seen.
 */
class SafetyRulesTest {
  private static final Path SOURCES =
      Path.of("src/main/java/dev/orrery/cluster/internal/placement");

  record Rule(String says, String file, String code, String without, Class<?> test, String method) {
    @Override
    public String toString() {
      return says;
    }
  }

  static List<Rule> rules() {
    Class<?> scripts = CharterScriptsTest.class;
    Class<?> voter = CharterVoterTest.class;
    Class<?> claims = CharterClaimsTest.class;
    String change = "aChangeWaitsForAHolderThatCannotReachTheNewVoters";
    String challenge = "aChallengeStandsForAPermitAndTheLongestGrantAndATenth";
    String ignored = "aVoterThatSeesAChallengeAndCannotClearItStopsGranting";
    return List.of(
        new Rule(
            "A voter needs a permit",
            "CharterLeasing",
            "&& copy.hasPermit()",
            "",
            scripts,
            ignored),
        new Rule(
            "A challenge gives no permit",
            "CharterCopy",
            "!said.isChallenged()",
            "true",
            scripts,
            ignored),
        new Rule(
            "A permit runs from the start of its read",
            "CharterCopy",
            "later(permitted, began)",
            "clocks.now()",
            scripts,
            "aLateAnswerOfTheArbiterExtendsNoPermit"),
        new Rule(
            "A record that went back gives no permit",
            "CharterCopy",
            "rolledBack |=",
            "rolledBack &=",
            scripts,
            "aRecordThatIsRolledBackStopsHostingAndSaysSo"),
        new Rule(
            "A voter grants only in its epoch",
            "CharterLeasing",
            "renewal.epoch() == charter.epoch() &&",
            "",
            scripts,
            "aVoterRenewsNothingInAnEpochThatItHasLeft"),
        new Rule(
            "A challenge outlasts a permit",
            "Steward",
            "charter.permitMillis() + charter.grantMillis()",
            "charter.grantMillis()",
            scripts,
            ignored),
        new Rule(
            "A challenge outlasts a grant",
            "Steward",
            "charter.permitMillis() + charter.grantMillis()",
            "charter.permitMillis()",
            scripts,
            challenge),
        new Rule(
            "A challenge allows for the clocks' rates",
            "Steward",
            "+ nanos / 10",
            "",
            scripts,
            challenge),
        new Rule(
            "The charter knows the longest grant",
            "CharterLeasing",
            "times.grant(isQuick(unit)) <= allowed",
            "true",
            scripts,
            "aLongGrantWaitsUntilTheCharterAllowsIt"),
        new Rule(
            "A joint lease needs the old majority",
            "Quorum",
            "hasVoters(mask) && hasNext(mask)",
            "next == 0 ? hasVoters(mask) : hasNext(mask)",
            scripts,
            change),
        new Rule(
            "A joint lease needs the new majority",
            "Quorum",
            "hasVoters(mask) && hasNext(mask)",
            "hasVoters(mask)",
            scripts,
            change),
        new Rule(
            "A change awaits receipts",
            "Steward",
            "from != null && now - from >= 0",
            "true",
            scripts,
            change),
        new Rule(
            "A change waits out earlier grants",
            "Steward",
            "now + receipt.outstandingNanos()",
            "now",
            scripts,
            change),
        new Rule(
            "Only a host with no earlier ballot is settled",
            "CharterClaims",
            "unsettled.isEmpty()",
            "true",
            scripts,
            change),
        new Rule(
            "The last voter waits out its grants",
            "Steward",
            "&& outlook.hasGrantedNothing()",
            "",
            scripts,
            "theLastNodeEmptiesTheRecordOnlyWhenACutOffHostsGrantHasRunOut"),
        new Rule(
            "The last voter then grants no more",
            "CharterLeasing",
            "&& !steward.isRetired()",
            "",
            scripts,
            "aVoterThatHasTriedToEmptyTheRecordGrantsNoMore"),
        new Rule(
            "A refused connection frees nothing",
            "CharterVoter",
            "last.nanosLeft(now) > 0 || patient",
            "patient",
            scripts,
            "aLiveHolderThatRefusesConnectionsKeepsItsLeaseUntilThatRunsOut"),
        new Rule(
            "A lower ballot is refused",
            "CharterVoter",
            "bid.ballot() > highest ||",
            "true ||",
            scripts,
            "anOldAskAfterARivalCameAndWentIsRefused"),
        new Rule(
            "A ballot is granted to one process",
            "CharterVoter",
            "(own && bid.ballot() == highest)",
            "bid.ballot() == highest",
            voter,
            "aBallotIsRefusedUnlessItIsAboveAllThatOthersWereGranted"),
        new Rule(
            "An account that loses a unit is closed",
            "CharterVoter",
            "close(last.account);",
            "",
            scripts,
            "anOldAskAfterARivalCameAndWentIsRefused"),
        new Rule(
            "An overtaken renewal is ignored",
            "CharterVoter",
            "renewal.round() <= account.round",
            "false",
            voter,
            "anOvertakenReleaseFreesNothing"),
        new Rule(
            "Only the holder releases",
            "CharterVoter",
            "last != null && last.account.process.equals(process)) {",
            "last != null) {",
            voter,
            "onlyItsHolderReleasesAUnit"),
        new Rule(
            "Grants outlive their epoch",
            "CharterVoter",
            "removeIf(grant -> grant.nanosLeft(now) == 0)",
            "clear()",
            scripts,
            change),
        new Rule(
            "A type has one number of shards",
            "CharterVoter",
            "!isIdle(grants, now)",
            "false",
            voter,
            "aTypeIsNeverGrantedUnderTwoShardCounts"),
        new Rule(
            "A lease runs from its ask",
            "CharterClaims",
            "account.renewedAt = asked.at()",
            "account.renewedAt = clocks.now()",
            claims,
            "aLeaseRunsFromTheOldestAskOfItsMajority"),
        new Rule(
            "A new account has granted nothing",
            "CharterClaims",
            "claim.granted &= ~account.bit;",
            "",
            claims,
            "aNewAccountHasGrantedNothing"),
        new Rule(
            "A vote is for one bid",
            "CharterClaims",
            "|| !claim.bid.equals(bid)",
            "",
            claims,
            "votesForAReleasedClaimDoNotCountForTheNext"),
        new Rule(
            "Only a backed lease takes a higher ballot",
            "TimedLease",
            "!isBacked()",
            "false",
            claims,
            "aHigherBallotThatWinsAfterALapseResumesNothing"),
        new Rule(
            "A lease is backed no longer than its grants run",
            "CharterClaims",
            "times.margin(bid.quick())",
            "times.grant(bid.quick()) - times.lease(bid.quick())",
            claims,
            "aHigherBallotResumesALeaseOnlyWhileItsGrantsAreSureToRun"),
        new Rule(
            "The wall clock counts too",
            "Clocks",
            "&& wallMillis.getAsLong() < endWallMillis",
            "",
            scripts,
            "aSuspendedMachineWakesWithNeitherLeaseNorPermit"),
        new Rule(
            "A running handler keeps its lease",
            "Holdings",
            "settings.hasArbiter() &&",
            "false &&",
            scripts,
            "aHealthyHolderKeepsAUnitWhoseHandlerStillRuns"),
        new Rule(
            "A list and an arbiter do not mix",
            "Offers",
            "dissenters.put(node, host);",
            "",
            scripts,
            "nodesWithAListAndNodesWithAnArbiterHostNothingWhileTheyMeet"));
  }

  @ParameterizedTest
  @MethodSource("rules")
  void theRuleAndItsTestExist(Rule rule) throws Exception {
    assertThat(find(rule).results()).hasSize(1);
    assertThat(rule.test.getDeclaredMethod(rule.method)).isNotNull();
  }

  @ParameterizedTest
  @MethodSource("rules")
  @EnabledIfSystemProperty(named = "mutate", matches = "true")
  void itsTestFailsWithoutTheRule(Rule rule, @TempDir Path directory) throws Exception {
    Path source = directory.resolve(rule.file + ".java");
    Files.writeString(source, find(rule).replaceFirst(Matcher.quoteReplacement(rule.without)));
    String[] options = {"-proc:none", "-d", directory.toString(), source.toString()};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, options)).isZero();

    try (URLClassLoader mutant = new OwnClassesFirst(directory)) {
      Constructor<?> maker = mutant.loadClass(rule.test.getName()).getDeclaredConstructor();
      Method test = maker.getDeclaringClass().getDeclaredMethod(rule.method);
      maker.setAccessible(true);
      test.setAccessible(true);
      Throwable thrown = catchThrowable(() -> test.invoke(maker.newInstance()));
      assertThat(thrown).as("without the rule").hasRootCauseInstanceOf(AssertionError.class);
      List<String> lines = thrown.getCause().getMessage().lines().limit(4).toList();
      LoggerFactory.getLogger(getClass()).info("Without \"{}\": {}", rule, lines);
    }
  }

  /** The formatter may break a line anywhere. */
  private static Matcher find(Rule rule) throws IOException {
    String pattern =
        Arrays.stream(rule.code.split(" ")).map(Pattern::quote).collect(Collectors.joining("\\s+"));
    return Pattern.compile(pattern).matcher(Files.readString(SOURCES.resolve(rule.file + ".java")));
  }

  /** Loads the cluster and its tests afresh, with what is in the directory in place of the real. */
  private static final class OwnClassesFirst extends URLClassLoader {
    OwnClassesFirst(Path directory) throws IOException {
      super(
          new URL[] {directory.toUri().toURL(), home(Placement.class), home(Rule.class)},
          SafetyRulesTest.class.getClassLoader());
    }

    private static URL home(Class<?> type) {
      return type.getProtectionDomain().getCodeSource().getLocation();
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      if (!name.startsWith("dev.orrery.cluster.")) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }
}
