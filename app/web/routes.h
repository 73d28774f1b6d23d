#pragma once

#include <string>

#include "app/web/http.h"
#include "execute/prediction/predictor.h"

namespace sentio {

// The page and the API of one model, as docs/api.md describes them.
class Routes {
 public:
  Routes(Predictor predictor, std::string model_name)
      : predictor_(std::move(predictor)), model_name_(std::move(model_name)) {}

  Response operator()(const Request& request) const;

 private:
  Response predict(const Request& request) const;
  Response message(const Request& request) const;
  Response info() const;

  Predictor predictor_;
  std::string model_name_;
};

}  // namespace sentio
