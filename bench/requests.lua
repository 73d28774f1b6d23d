-- For wrk: posts each line of a file in turn, and prints the figures as JSON.
local bodies, sent = {}, 0

function init(arguments)
  for line in io.lines(arguments[1]) do
    bodies[#bodies + 1] = wrk.format("POST", nil, { ["Content-Type"] = "application/json" }, line)
  end
end

function request()
  sent = sent + 1
  return bodies[sent % #bodies + 1]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"per_second": %f, "p50": %f, "p99": %f, "errors": %d}', summary.requests / summary.duration * 1e6,
    latency:percentile(50) / 1e3, latency:percentile(99) / 1e3, errors.status + errors.read + errors.write + errors.timeout))
end
