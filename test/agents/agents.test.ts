import { describeFixtures } from "../fixtures/describe-fixtures";
import { fixturesIn } from "../fixtures/fixture";

describeFixtures(fixturesIn(new URL(".", import.meta.url), ["1.7.5"]));
describeFixtures(
  fixturesIn(new URL("all-versions/", import.meta.url), ["0.2.74", "0.4.10", "1.7.5"]),
);
