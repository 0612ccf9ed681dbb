import { CASES, testCases } from "../cluster/cases";

testCases(CASES);
