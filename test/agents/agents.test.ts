import { describeFixtures } from "../fixtures/describe-fixtures";
import { fixturesIn } from "../fixtures/fixture";

describeFixtures(fixturesIn(new URL(".", import.meta.url), ["1.7.5"]));
