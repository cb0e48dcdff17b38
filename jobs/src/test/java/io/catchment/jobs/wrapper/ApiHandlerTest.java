package io.catchment.jobs.wrapper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catchment.jobs.cli.Serving;
import io.catchment.jobs.wrapper.database.RepositoryRows;
import io.catchment.jobs.wrapper.http.ApiRequest;
import io.catchment.jobs.wrapper.http.ApiRoute;
import io.catchment.jobs.wrapper.http.TokenRight;
import io.catchment.schemas.pipeline.Names;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;

class ApiHandlerTest extends WithARig {
  private static Client.Answer call(Client client, ApiRoute route) {
    String path = route.path.replace("{table}", "members").replace("{column}", "members.email");
    return client.send(route.method, path, route == ApiRoute.CHANGES ? "[]" : "");
  }

  @Test
  void noRouteAnswersWithoutTheRightToken() throws Exception {
    Client client = startWithMembers(1);
    Map<TokenRight, String> tokens = new EnumMap<>(TokenRight.class);
    for (TokenRight right : TokenRight.values()) {
      String name = RepositoryRows.word(right);
      tokens.put(right, rig.cli("token add", name, "--rights", name).succeeds().out().strip());
    }
    String hash = store.rows("SELECT sha256 FROM catchment_tokens").get(0);

    for (ApiRoute route : ApiRoute.values()) {
      for (String token : Arrays.asList(null, "", "guess", hash, client.token() + "x")) {
        Client.Answer answer = call(client.with(token), route);
        answer.refuses(401, "token");
        assertThat(answer.headers().firstValue("WWW-Authenticate")).contains("Bearer");
      }
      tokens.forEach(
          (right, token) ->
              assertThat(call(client.with(token), route).status())
                  .as("%s with %s", route, right)
                  .isEqualTo(route.right == null || route.right == right ? 200 : 403));
    }
    client.with(null).get("/nowhere").refuses(401, "token");
    client.get("/nowhere").refuses(404, "/openapi.json");
    client.get("/changes").refuses(405, "POST");
    assertThat(client.address().getHost()).isEqualTo("127.0.0.1");
  }

  @Test
  void aTokenIsKeptAsAHashAndWorksFromWhenItIsAddedUntilItIsRemoved() throws Exception {
    Client all = startWithMembers(1);
    Client client = all.with(rig.cli("token add", "app").succeeds().out().strip());

    client.get("/tables/members").ok();
    client.post("[]").refuses(403, "lacks the right \"notify\"");
    client.get("/audit").refuses(403, "\"app\" lacks the right \"admin\"");
    assertThat(new String(Files.readAllBytes(folder.resolve("desk.db")), UTF_8))
        .contains(DigestUtils.sha256Hex(client.token()))
        .doesNotContain(client.token().substring(10));
    assertThat(rig.cli("token list").succeeds().out()).containsPattern("app +read ");
    rig.cli("token add", "APP").refuses("already");

    rig.cli("token remove", "app").succeeds();
    client.get("/tables/members").refuses(401, "not known");
    rig.cli("token remove", "al0").refuses("Did you mean \"all0\"?");
  }

  @Test
  void ofColumnsThatTheDatabaseDeclaresOnlyThoseInUseAreServed() throws Exception {
    prepare(
        Rig.PIPELINE
            .replace(
                "members: {columns: {id: INT, person: INT, email: STRING}, key: [id]}", "members:")
            .replace("type: changelog, path: changes", "type: jdbc"),
        Rig.MEMBERS,
        members(1));
    String token = rig.cli("token add", "app", "--rights", "read,admin").succeeds().out().strip();

    try (var wrapper =
        new Serving("wrapper", rig.workspace.file().toString(), "desk", "--port=0")) {
      Client client = new Client(wrapper.address(), token);
      assertThat(client.get("/tables/members").ok().at("/rows/0").fieldNames())
          .toIterable()
          .containsExactly("id", "person", "email");
      client.get("/tables/members?pin=secret").refuses(400, "has no column");
      assertThat(client.get("/tables/members?pim=1").json().toString()).doesNotContain("pin");
    }
  }

  @Test
  void theDescriptionHasEachRouteWithItsRight() throws Exception {
    List<String> described = new ArrayList<>();
    startWithMembers(1)
        .get("/openapi.json")
        .ok()
        .get("paths")
        .forEachEntry(
            (path, methods) ->
                methods.forEachEntry(
                    (method, operation) ->
                        described.add(
                            method
                                + " "
                                + path
                                + " "
                                + operation.at("/security/0/token/0").asText())));

    assertThat(described)
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(ApiRoute.values())
                .map(r -> Names.fold(r.method + " " + r.path + " " + Objects.toString(r.right, "")))
                .toList());
  }

  @Test
  void refusesWhatIsMalformedOrPastALimit() throws Exception {
    Client client = startWithMembers(1);

    for (String limit : List.of("0", "-1", "1001", "many", "99999999999", "")) {
      client.get("/tables/members?limit=" + limit).refuses(400, "from 1 to 1000");
    }
    for (String after : List.of("7", "*", "W10", "WyJkZXNrLm1lbWJlcnMiLCJpMSIsImkyIl0")) {
      client.get("/tables/members?after=" + after).refuses(400, "the page before");
    }
    client.get("/tables/members?id=1&id=2").refuses(400, "twice");
    client.get("/tables/members?id=1&where.ID=2").refuses(400, "twice");
    client.get("/tables/members?email=%FF").refuses(400, "UTF-8");
    client.get("/messages?after=x").refuses(400, "the page before");
    client.get("/messages?kind=mismatch").refuses(400, "no parameter \"kind\"");
    client.post(" ".repeat(ApiRequest.BODY_BYTES) + "[]").refuses(413, "4 MiB");
    client.post(" ".repeat(ApiRequest.BODY_BYTES - 2) + "[]").ok();
    for (String body : List.of("{\"cap\": \"5\"}", "{\"dryrun\": true}", "[]", "{")) {
      client.send("PUT", "/repairs/members.email", body).refuses(400, "dry_run");
    }
    client.send("PUT", "/repairs/members.email", "{\"cap\": 0}").refuses(400, "at least 1");
    assertThat(client.get("/repairs").ok().get("repairs")).isEmpty();
  }

  @Test
  void eachTokenHasARateThatStrangersCannotUseUp() throws Exception {
    prepare(Rig.PIPELINE, Rig.MEMBERS);
    Client client = rig.start(rig.site(), 1);

    assertThat(IntStream.range(0, 6).map(i -> client.with("guess" + i).get("/messages").status()))
        .containsExactly(401, 401, 401, 401, 401, 429);
    assertThat(IntStream.range(0, 6).map(i -> client.get("/messages").status()))
        .containsExactly(200, 200, 200, 200, 200, 429);
    assertThat(client.get("/messages").headers().firstValue("Retry-After")).contains("1");

    rig.pass(Duration.ofSeconds(1));
    client.get("/messages").ok();
  }
}
