const DB_REPLICA = process.env.DB_REPLICA;

export const database = [
    { name: "DB_REPLICA_PORT", value: "5432" },
    { name: "DB_REPLICA", value: DB_REPLICA }, // mistake: no value
];
