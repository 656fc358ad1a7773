/** A place that takes free text, or that holds such places. */
export type Place = "text" | { list: Place } | { map: Place } | { fields: Fields };

export type Fields = Record<string, Place>;
