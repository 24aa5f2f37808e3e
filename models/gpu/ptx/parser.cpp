// Parses the PTX that LLVM writes, and resolves the names of registers and local variables.
#include <algorithm>
#include <bit>
#include <charconv>

#include "models/gpu/ptx/module.h"
#include "models/gpu/ptx/tokens.h"

namespace rc1000::ptx {
namespace {

constexpr std::uint32_t kMaxVariableBytes = 16 << 20;
constexpr std::uint32_t kMaxAlignment = 4096;
constexpr std::uint32_t kFilesPerUnit = 1 << 16;
constexpr std::size_t kMaxScopes = 64;

// The names that are declared between one pair of braces.
struct Scope {
  // `.reg .b32 %r<9>` declares %r0 to %r8. A register gets its index when it is first used.
  struct Family {
    std::uint32_t count;
    std::uint8_t bytes;
  };

  std::map<std::string, Operand, std::less<>> names;
  std::map<std::string, Family, std::less<>> families;
};

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text) {}

  Module parse() {
    if (tokens_.peek() != ".version") throw tokens_.unexpected("`.version`");
    while (!tokens_.at_end()) parse_directive();
    return std::move(module_);
  }

 private:
  void parse_directive() {
    if (tokens_.accept(".version")) {
      tokens_.take();
      ++unit_;
    } else if (tokens_.accept(".target")) {
      do tokens_.take_name();
      while (tokens_.accept(","));
    } else if (tokens_.accept(".address_size")) {
      if (tokens_.take_number() != 8 * sizeof(Address))
        throw tokens_.error(fmt::format("addresses must have {} bits", 8 * sizeof(Address)));
    } else if (tokens_.accept(".file")) {
      std::string& name = module_.files[take_file_number()];
      do name = tokens_.take_string();  // a folder may come first
      while (tokens_.is_string());
      if (name.starts_with("./")) name.erase(0, 2);
    } else if (tokens_.accept(".section")) {  // debugging information
      while (tokens_.take() != "}") continue;
    } else {
      parse_definition();
    }
  }

  std::uint32_t take_file_number() {
    return unit_ * kFilesPerUnit + tokens_.take_count(kFilesPerUnit - 1);
  }

  void parse_definition() {
    const bool is_external = tokens_.accept(".extern");
    while (tokens_.accept(".visible") || tokens_.accept(".weak")) continue;
    if (tokens_.peek() == ".entry" || tokens_.peek() == ".func") return parse_function();
    Variable variable = parse_variable();
    tokens_.expect(";");
    if (!is_external) module_.variables.push_back(std::move(variable));
  }

  std::optional<Space> peek_space() const {
    return tokens_.peek().starts_with('.') ? space_named(tokens_.peek().substr(1)) : std::nullopt;
  }

  Variable parse_variable() {
    if (!peek_space()) throw tokens_.unexpected("a declaration");
    Variable variable{.unit = unit_, .space = *peek_space(), .alignment = 0};
    tokens_.take();
    std::uint32_t element = 0;
    while (tokens_.peek().starts_with('.')) {
      const std::string_view word = tokens_.take();
      if (word == ".align") {
        const std::uint32_t alignment = tokens_.take_count(kMaxAlignment);
        if (!variable.points_to) variable.alignment = std::bit_ceil(alignment);
      } else if (word == ".ptr") {
        variable.points_to = peek_space().value_or(Space::kGeneric);
        if (peek_space()) tokens_.take();
      } else if (word == ".texref" || word == ".surfref" || word == ".samplerref") {
        throw Error(RC1000_E_UNSUPPORTED, "images and samplers are not supported");
      } else if (element = bytes_of_type(word.substr(1)); element == 0) {
        throw tokens_.error(fmt::format("the attribute `{}` is not supported", word));
      }
    }
    if (element == 0) throw tokens_.unexpected("a type");
    variable.name = tokens_.take_name();
    variable.alignment = std::max(variable.alignment, element);
    variable.bytes = element;
    if (tokens_.accept("[")) {
      variable.bytes *= tokens_.is_number() ? tokens_.take_count(kMaxVariableBytes / element) : 0;
      tokens_.expect("]");
    }
    if (tokens_.accept("=")) parse_initial_value(variable, element);
    return variable;
  }

  void parse_initial_value(Variable& variable, std::uint32_t element) {
    const bool is_list = tokens_.accept("{");
    do {
      if (variable.initial.size() >= variable.bytes)
        throw tokens_.error(variable.name + " has too many initial values");
      std::uint64_t value = 0;
      if (tokens_.is_number()) {
        value = tokens_.take_number();
      } else {
        if (element != sizeof(Address)) throw tokens_.unexpected("a number");
        const bool is_converted = tokens_.accept("generic") && tokens_.accept("(");
        variable.references.push_back(
            {static_cast<std::uint32_t>(variable.initial.size()), tokens_.take_name()});
        if (is_converted) tokens_.expect(")");
        value = take_offset();
      }
      for (unsigned byte = 0; byte < element; ++byte) variable.initial.push_back(value >> 8 * byte);
    } while (is_list && tokens_.accept(","));
    if (is_list) tokens_.expect("}");
  }

  std::uint64_t take_offset() {
    return tokens_.accept("+") || tokens_.peek() == "-" ? tokens_.take_number() : 0;
  }

  void parse_function() {
    function_ = {.unit = unit_, .is_kernel = tokens_.take() == ".entry"};
    scopes_.assign(1, {});
    location_ = {};
    if (!function_.is_kernel) function_.results = parse_parameters();
    function_.name = tokens_.take_name();
    function_.parameters = parse_parameters();
    while (tokens_.accept(".noreturn")) continue;
    while (tokens_.accept(".reqntid") || tokens_.accept(".maxntid")) {
      do tokens_.take_number();
      while (tokens_.accept(","));
    }
    if (tokens_.accept(";")) return;
    tokens_.expect("{");
    while (!scopes_.empty()) parse_statement();
    module_.functions.push_back(std::move(function_));
  }

  std::size_t parse_parameters() {
    if (!tokens_.accept("(")) return 0;
    std::size_t count = 0;
    for (; !tokens_.accept(")"); ++count) {
      if (count > 0) tokens_.expect(",");
      if (tokens_.peek() != ".param") throw tokens_.unexpected("`.param`");
      declare_variable();
    }
    return count;
  }

  void declare_variable() {
    const auto index = static_cast<std::uint32_t>(function_.variables.size());
    const Variable& variable = function_.variables.emplace_back(parse_variable());
    scopes_.back().names[variable.name] = {.kind = Operand::Kind::kVariable, .index = index};
  }

  Operand new_register(std::uint8_t bytes) {
    function_.registers.push_back(bytes);
    return {.kind = Operand::Kind::kRegister,
            .index = static_cast<std::uint32_t>(function_.registers.size() - 1)};
  }

  void declare_registers() {
    const std::string_view type = tokens_.take();
    const auto bytes = static_cast<std::uint8_t>(bytes_of_type(type.substr(1)));
    if (bytes == 0 && type != ".pred")
      throw tokens_.error(fmt::format("registers of the type `{}` are not supported", type));
    do {
      const std::string name = tokens_.take_name();
      if (tokens_.accept("<")) {
        scopes_.back().families[name] = {tokens_.take_count(UINT32_MAX), bytes};
        tokens_.expect(">");
      } else {
        scopes_.back().names[name] = new_register(bytes);
      }
    } while (tokens_.accept(","));
  }

  void parse_statement() {
    if (tokens_.accept("{")) {
      if (scopes_.size() == kMaxScopes) throw tokens_.error("the braces are nested too deeply");
      scopes_.emplace_back();
    } else if (tokens_.accept("}")) {
      scopes_.pop_back();
    } else if (tokens_.accept(".loc")) {
      const Location location{take_file_number(), tokens_.take_count(UINT32_MAX)};
      tokens_.take_number();  // the column
      if (location.line != 0) location_ = location;
    } else if (tokens_.accept(".reg")) {
      declare_registers();
    } else if (tokens_.accept(".pragma")) {
      tokens_.take_string();
    } else if (peek_space()) {
      declare_variable();
    } else if (!tokens_.accept(";")) {
      parse_instruction_or_label();
    }
  }

  void parse_instruction_or_label() {
    Instruction instruction{.location = location_};
    if (tokens_.accept("@")) {
      instruction.is_guard_negated = tokens_.accept("!");
      const Operand guard = resolve(tokens_.take_name());
      if (guard.kind != Operand::Kind::kRegister || function_.registers[guard.index] != 0)
        throw tokens_.error("a guard must be a predicate register");
      instruction.guard = guard.index;
    }
    instruction.mnemonic = tokens_.take_name();
    if (!instruction.guard && tokens_.accept(":")) {
      if (!function_.labels.emplace(instruction.mnemonic, function_.body.size()).second)
        throw tokens_.error(fmt::format("the label {} is defined twice", instruction.mnemonic));
      return;
    }
    while (!tokens_.accept(";")) {
      if (!instruction.operands.empty()) tokens_.expect(",");
      instruction.operands.push_back(parse_operand());
    }
    function_.body.push_back(std::move(instruction));
  }

  Operand parse_operand() {
    if (tokens_.accept("[")) {
      Operand address = parse_value();
      address.is_address = true;
      tokens_.expect("]");
      return address;
    }
    if (tokens_.peek() != "{" && tokens_.peek() != "(") return parse_value();
    const char* end = tokens_.take() == "{" ? "}" : ")";
    Operand list{.kind = Operand::Kind::kList};
    while (!tokens_.accept(end)) {
      if (!list.items.empty()) tokens_.expect(",");
      list.items.push_back(parse_value());
    }
    return list;
  }

  Operand parse_value() {
    if (tokens_.is_number()) return {.value = tokens_.take_number()};
    std::string name = tokens_.take_name();
    // LLVM puts labels for debugging in the middle of a call.
    while (tokens_.accept(":")) name = tokens_.take_name();
    Operand operand = resolve(name);
    operand.value = take_offset();
    return operand;
  }

  Operand resolve(const std::string& name) {
    const std::string_view stem =
        std::string_view(name).substr(0, name.find_last_not_of("0123456789") + 1);
    std::uint32_t number = UINT32_MAX;
    std::from_chars(name.data() + stem.size(), name.data() + name.size(), number);
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (const auto found = scope->names.find(name); found != scope->names.end())
        return found->second;
      const auto family = scope->families.find(stem);
      if (family != scope->families.end() && number < family->second.count)
        return scope->names[name] = new_register(family->second.bytes);
    }
    return {.kind = Operand::Kind::kName, .name = name};
  }

  Tokens tokens_;
  Module module_;
  unsigned unit_ = 0;
  Function function_;
  std::vector<Scope> scopes_;
  Location location_;
};

}  // namespace

Module parse(std::string_view text) {
  return Parser(text).parse();
}

}  // namespace rc1000::ptx
