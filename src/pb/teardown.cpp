// Destroying what slots hold. Below a list, this takes the place of the messages' destructors, so
// that one Releaser sees all their memory. The newest goes first, which malloc finds easier.
#include "pb/lists.hpp"

namespace onnxwire::detail::pb {
namespace {

template <class M>
void destroy_message(MessageLite* message, Releaser& releaser) noexcept;

void destroy_any_message(MessageLite* message, Releaser& releaser) noexcept {
#define ONNXWIRE_DESTROYER(Type, name) &destroy_message<Type>,
  static constexpr decltype(&destroy_any_message) by_id[] = {
      ONNXWIRE_ALL_MESSAGES(ONNXWIRE_DESTROYER)};
#undef ONNXWIRE_DESTROYER
  by_id[Access::id(*message)](message, releaser);
}

ONNXWIRE_ALWAYS_INLINE void destroy_text(const TextSlot& slot, Releaser& releaser) noexcept {
  if (Access::is_pooled(slot)) {
    std::destroy_at(Access::text(slot));
    releaser.release(Access::text(slot));
  } else {
    delete Access::text(slot);
  }
}

void destroy_texts(Access::PointerBlock* block, Releaser& releaser) noexcept {
  for (void* text : std::span(addresses_in(block), static_cast<std::size_t>(block->made))) {
    destroy_element(*block, ElementKind::text, text);
  }
  if (std::string* home = home_of(*block)) releaser.release(home);
  releaser.release(block);
}

template <auto Destroy>
void destroy_messages(Access::PointerBlock* block, Releaser& releaser) noexcept {
  for (int i = block->made; i-- > 0;) {
    Destroy(static_cast<MessageLite*>(addresses_in(block)[i]), releaser);
  }
  releaser.release(block);
}

template <class M, int Number>
ONNXWIRE_ALWAYS_INLINE void destroy_field(MessageLite& message, Releaser& releaser) noexcept {
  using Held = std::remove_cvref_t<decltype(typed_slot<M, Number>(message))>;
  using Child = FieldTypeOf<M, Number>;
  auto& held = const_cast<Held&>(typed_slot<M, Number>(message));
  if constexpr (std::is_same_v<Held, TextSlot>) {
    if (Access::is_made(held)) destroy_text(held, releaser);
  } else if constexpr (std::is_same_v<Held, WeightSlot>) {
    destroy_text(Access::as_text(held), releaser);
  } else if constexpr (std::is_same_v<Held, ChildSlot>) {
    if (held.message != nullptr) destroy_message<Child>(held.message, releaser);
  } else if constexpr (std::is_same_v<Held, NumberList>) {
    if (auto* block = Access::block(held)) releaser.release(block);
  } else if constexpr (!std::is_same_v<Held, PointerList>) {
    std::destroy_at(&held);
  } else if constexpr (std::is_base_of_v<Message, Child>) {
    if (auto* block = Access::block(held))
      destroy_messages<destroy_message<Child>>(block, releaser);
  } else {
    if (auto* block = Access::block(held)) destroy_texts(block, releaser);
  }
}

template <class M>
void destroy_message(MessageLite* message, Releaser& releaser) noexcept {
  [&]<int... Number>(std::integer_sequence<int, Number...>) {
    (..., destroy_field<M, Number>(*message, releaser));
  }
  (NumbersDownIn<Schema::all_fields<M>()>());
  delete Access::extras(*message);
  releaser.release(message);
}

}  // namespace

void TextSlot::reset(std::string* next) noexcept {
  if (next == text()) return;
  Releaser releaser;
  destroy_text(*this, releaser);
  address_ = reinterpret_cast<std::uintptr_t>(next);
}

void PointerList::destroy(ElementKind kind) noexcept {
  Releaser releaser;
  if (kind == ElementKind::text) return destroy_texts(block_, releaser);
  destroy_messages<destroy_any_message>(block_, releaser);
}

}  // namespace onnxwire::detail::pb
