// The server's status as of its last change of model. The version is -1 before the first reply, and 0 while the
// server has no model.
export const model = { version: -1, labels: [] };
