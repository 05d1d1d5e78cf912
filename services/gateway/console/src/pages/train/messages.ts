import type * as links from "../../../generated/tundish/link_prediction/v1/link_prediction_pb";
import type { Printed } from "../../api/printed";

export type LinkModelCard = Printed<typeof links.LinkModelCardSchema>;
export type Reason = Printed<typeof links.ReasonSchema>;
export type Suggested = Printed<typeof links.SuggestionsSchema>;
