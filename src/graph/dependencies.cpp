#include "onnxwire/dependencies.hpp"

#include <algorithm>

namespace onnxwire {
namespace {

/// Searches depth first, along the dependencies or against them, and meets each item only once.
class DependencySearch {
 public:
  enum class Toward { used, users };

  DependencySearch(std::size_t count, const std::vector<Dependency>& dependencies, Toward toward)
      : met(count), first_(count, dependencies.size()) {
    links_.reserve(dependencies.size());
    // Backwards, so that each item's links are followed in the order given.
    for (auto link = dependencies.rbegin(); link != dependencies.rend(); ++link) {
      const auto [user, used] = *link;
      const std::size_t from = toward == Toward::used ? user : used;
      links_.push_back({toward == Toward::used ? used : user, first_[from]});
      first_[from] = links_.size() - 1;
    }
  }

  /// Appends the items that it meets, each after those that it leads to.
  void search_from(std::size_t start, std::vector<std::size_t>& finished) {
    meet(start);
    while (!trail_.empty()) {
      std::size_t& link = first_[trail_.back()];
      if (link == links_.size()) {
        finished.push_back(trail_.back());
        trail_.pop_back();
      } else {
        const Link followed = links_[link];
        link = followed.next;
        meet(followed.to);
      }
    }
  }

  std::vector<bool> met;

 private:
  struct Link {
    std::size_t to;
    std::size_t next;
  };

  void meet(std::size_t item) {
    if (!met[item]) trail_.push_back(item);
    met[item] = true;
  }

  // Each item's links that are not yet followed form a list, which ends at `links_.size()`.
  std::vector<std::size_t> first_;
  std::vector<Link> links_;
  std::vector<std::size_t> trail_;
};

}  // namespace

std::vector<std::size_t> find_order(std::size_t count,
                                    const std::vector<Dependency>& dependencies) {
  DependencySearch search(count, dependencies, DependencySearch::Toward::used);
  std::vector<std::size_t> order;
  order.reserve(count);
  for (std::size_t item = 0; item < count; ++item) search.search_from(item, order);
  return order;
}

std::vector<std::size_t> trace_cycle(const std::vector<std::size_t>& order,
                                     const std::vector<Dependency>& dependencies) {
  std::vector<std::size_t> rank(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  const auto closing =
      std::find_if(dependencies.begin(), dependencies.end(),
                   [&](const Dependency& link) { return rank[link.used] >= rank[link.user]; });
  if (closing == dependencies.end()) return {};

  // The search went from `used` down to `user`. From any item on the way, its user of the least
  // rank above its own leads back up there.
  std::vector<std::size_t> reached_from(order.size(), closing->used);
  for (const auto& [user, used] : dependencies) {
    if (rank[user] > rank[used] && rank[user] < rank[reached_from[used]]) reached_from[used] = user;
  }
  std::vector<std::size_t> cycle = {closing->user};
  while (cycle.back() != closing->used) cycle.push_back(reached_from[cycle.back()]);
  std::reverse(cycle.begin(), cycle.end());
  return cycle;
}

// Kosaraju's way: searching backwards from what finished last meets exactly one group at a time.
std::vector<std::size_t> find_cycles(std::size_t count,
                                     const std::vector<Dependency>& dependencies) {
  std::vector<std::size_t> finished = find_order(count, dependencies);
  std::vector<bool> uses_itself(count);
  for (const auto& [user, used] : dependencies) {
    if (user == used) uses_itself[user] = true;
  }
  DependencySearch backwards(count, dependencies, DependencySearch::Toward::users);
  std::vector<bool> leads_cycle(count);
  for (std::vector<std::size_t> group; !finished.empty(); finished.pop_back(), group.clear()) {
    backwards.search_from(finished.back(), group);
    if (group.size() > 1 || (group.size() == 1 && uses_itself[group[0]])) {
      leads_cycle[*std::min_element(group.begin(), group.end())] = true;
    }
  }

  std::vector<std::size_t> found;
  for (std::size_t item = 0; item < count; ++item) {
    if (leads_cycle[item]) found.push_back(item);
  }
  return found;
}

std::vector<bool> find_needed(std::size_t count, const std::vector<Dependency>& dependencies,
                              std::size_t root) {
  DependencySearch search(count, dependencies, DependencySearch::Toward::used);
  std::vector<std::size_t> finished;
  search.search_from(root, finished);
  return std::move(search.met);
}

}  // namespace onnxwire
