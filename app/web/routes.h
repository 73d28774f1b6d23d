#pragma once

#include "app/web/api.h"
#include "app/web/background.h"
#include "app/web/guard.h"

namespace sentio {

// The page and the API of one model's folder, as docs/api.md describes them.
class Routes : public Service {
 public:
  Routes(const Path& model, const ServerConfig& server, const InferenceConfig& inference, InputConfig input);

  size_t admit(const Request& request) override;
  void answer(const Request& request, const Reply& reply) override;

 private:
  using Action = std::function<void(const Request&, const Reply&)>;
  using Parser = decltype(&parse_predict);
  struct Route {
    std::string_view method;
    std::string_view path;
    Action action;
    size_t largest_body = size_t{2} << 20;
    bool needs_key = true;
  };

  std::vector<Route> make_routes();
  const Route& route_of(const Request& request) const;
  void predict(Parser parse, const Request& request, const Reply& reply);
  std::optional<PredictJob> make_job(Parser parse, const Request& request, const Waiting& waiting);
  Waiting counted(Waiting waiting, bool is_batch);

  ServerConfig server_;
  InputConfig input_;
  Guard guard_;
  Metrics metrics_;
  ServedModel served_;
  Batcher batcher_;
  Background background_;
  std::vector<Route> routes_ = make_routes();
};

}  // namespace sentio
