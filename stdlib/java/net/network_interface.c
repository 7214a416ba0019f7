// NetworkInterface. Like the JDK, it shows only interfaces that have addresses, and lists both in reverse order.
// An alias such as "eth0:1" is a child of "eth0", which also has the alias's addresses.
#include <ifaddrs.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "runtime/heap/heap.h"
#include "runtime/interp/call.h"
#include "stdlib/java/net/sockets.h"
#include "stdlib/posix/text.h"

#define OWNER "java/net/NetworkInterface"
#define BINDING "java/net/InterfaceAddress"
#define HOLDER6 "java/net/Inet6Address$Inet6AddressHolder"
#define INTERFACE_TYPE "L" OWNER ";"

typedef struct Address {
  struct Address *next;
  SocketAddress host, broadcast; // The family of `broadcast` is 0 if there is none.
  jshort prefix_length;
} Address;

typedef struct Interface {
  struct Interface *next, *children;
  const char *name;
  Address *addresses;
  jint index, address_count;
} Interface;

static jshort count_bits(const void *mask, size_t size) {
  int count = 0;
  for (size_t i = 0; i < size; i++) count += __builtin_popcount(((const uint8_t *)mask)[i]);
  return (jshort)count;
}

static Address describe_address(const struct ifaddrs *entry, jint index) {
  Address address = {0};
  const SocketAddress *host = (SocketAddress *)entry->ifa_addr, *mask = (SocketAddress *)entry->ifa_netmask;
  if (host->any.sa_family == AF_INET6) {
    address.host.v6 = host->v6;
    address.host.v6.sin6_scope_id = (uint32_t)index;
    if (mask) address.prefix_length = count_bits(&mask->v6.sin6_addr, sizeof mask->v6.sin6_addr);
    return address;
  }
  address.host.v4 = host->v4;
  if (mask) address.prefix_length = count_bits(&mask->v4.sin_addr, sizeof mask->v4.sin_addr);
  if (entry->ifa_flags & IFF_BROADCAST) {
    // getifaddrs repeats the host's address where no broadcast address is set.
    const SocketAddress *broadcast = (SocketAddress *)entry->ifa_broadaddr;
    if (broadcast && !address_same_host(broadcast, host)) address.broadcast.v4 = broadcast->v4;
    address.broadcast.any.sa_family = AF_INET;
  }
  return address;
}

static Interface *add_address(Arena *arena, Interface **list, const char *name, const struct ifaddrs *entry) {
  Interface *interface = *list;
  while (interface && strcmp(interface->name, name) != 0) interface = interface->next;
  if (!interface) {
    Interface fresh = {.next = *list, .name = arena_text(arena, name), .index = (jint)if_nametoindex(name)};
    interface = *list = arena_copy(arena, &fresh, sizeof fresh);
  }
  Address address = describe_address(entry, interface->index);
  address.next = interface->addresses;
  interface->addresses = arena_copy(arena, &address, sizeof address);
  interface->address_count++;
  return interface;
}

static Interface *list_interfaces(Arena *arena) {
  bool with_ipv6 = ipv6_available();
  struct ifaddrs *entries = NULL;
  check_call(BLOCKING(getifaddrs(&entries)), SOCKET_EXCEPTION);
  Interface *list = NULL;
  for (const struct ifaddrs *entry = entries; entry; entry = entry->ifa_next) {
    int family = entry->ifa_addr ? entry->ifa_addr->sa_family : AF_UNSPEC;
    if (family != AF_INET && (family != AF_INET6 || !with_ipv6)) continue;
    const char *name = entry->ifa_name;
    size_t length = strcspn(name, ":");
    Interface *parent = add_address(arena, &list, arena_copy(arena, name, length), entry);
    if (name[length]) add_address(arena, &parent->children, name, entry);
  }
  freeifaddrs(entries);
  return list;
}

static Object *new_binding(const Address *address, Object *owner) {
  ROOT(owner);
  Object *binding = new_object(METHOD(BINDING, "<init>", "()V"));
  ROOT(binding);
  FIELD_AT(jshort, binding, FIELD(BINDING, "maskLength")) = address->prefix_length;
  Object *host = address_to_java(&address->host, NULL);
  set_ref(binding, FIELD(BINDING, "address"), host);
  if (object_class(host) == CLASS("java/net/Inet6Address")) {
    Object *holder = get_ref(host, FIELD("java/net/Inet6Address", "holder6"));
    set_ref(holder, FIELD(HOLDER6, "scope_ifname"), owner);
  }
  if (address->broadcast.any.sa_family) {
    Object *broadcast = address_to_java(&address->broadcast, NULL);
    set_ref(binding, FIELD(BINDING, "broadcast"), broadcast);
  }
  return binding;
}

static RefArray *new_interfaces(const Interface *list, Object *parent);

static Object *new_interface(const Interface *interface, Object *parent) {
  ROOT(parent);
  RefArray *hosts = heap_new_array(CLASS("[" INET_TYPE), interface->address_count);
  ROOT(hosts);
  RefArray *bindings = heap_new_array(CLASS("[L" BINDING ";"), interface->address_count);
  ROOT(bindings);
  Object *name = platform_string(interface->name);
  Object *result =
      new_object(METHOD(OWNER, "<init>", "(" STRING_TYPE "I[" INET_TYPE ")V"), name, interface->index, hosts);
  ROOT(result);
  set_ref(result, FIELD(OWNER, "displayName"), get_ref(result, FIELD(OWNER, "name")));
  set_ref(result, FIELD(OWNER, "bindings"), bindings);
  set_ref(result, FIELD(OWNER, "parent"), parent);
  FIELD_AT(jboolean, result, FIELD(OWNER, "virtual")) = strchr(interface->name, ':') != NULL;
  jint count = 0;
  for (const Address *address = interface->addresses; address; address = address->next, count++) {
    Object *binding = new_binding(address, result);
    array_set(bindings, count, binding);
    array_set(hosts, count, get_ref(binding, FIELD(BINDING, "address")));
  }
  RefArray *children = new_interfaces(interface->children, result);
  set_ref(result, FIELD(OWNER, "childs"), children);
  return result;
}

static RefArray *new_interfaces(const Interface *list, Object *parent) {
  ROOT(parent);
  jint count = 0;
  for (const Interface *interface = list; interface; interface = interface->next) count++;
  RefArray *array = heap_new_array(CLASS("[" INTERFACE_TYPE), count);
  ROOT(array);
  for (jint i = 0; list; list = list->next, i++) {
    Object *interface = new_interface(list, parent);
    array_set(array, i, interface);
  }
  return array;
}

static RefArray *get_all(void) {
  SCOPED_ARENA(arena);
  const Interface *list = list_interfaces(&arena);
  return list ? new_interfaces(list, NULL) : NULL;
}

static const Interface *find_named(const Interface *list, const char *name) {
  for (; list; list = list->next) {
    const Interface *found = strcmp(list->name, name) == 0 ? list : find_named(list->children, name);
    if (found) return found;
  }
  return NULL;
}

static Object *get_by_name(Object *name) {
  SCOPED_ARENA(arena);
  const char *text = platform_text(&arena, name);
  const Interface *interface = find_named(list_interfaces(&arena), text);
  return interface ? new_interface(interface, NULL) : NULL;
}

static Object *get_by_index(jint index) {
  SCOPED_ARENA(arena);
  for (const Interface *interface = list_interfaces(&arena); interface; interface = interface->next)
    if (interface->index == index) return new_interface(interface, NULL);
  return NULL;
}

static const Interface *find_holder(Arena *arena, const Object *inet_address) {
  SocketAddress host = address_from_java(inet_address, 0, false);
  for (const Interface *interface = list_interfaces(arena); interface; interface = interface->next)
    for (const Address *address = interface->addresses; address; address = address->next)
      if (address_same_host(&address->host, &host)) return interface;
  return NULL;
}

static Object *get_by_address(Object *inet_address) {
  SCOPED_ARENA(arena);
  const Interface *interface = find_holder(&arena, inet_address);
  return interface ? new_interface(interface, NULL) : NULL;
}

static jboolean is_bound(Object *inet_address) {
  SCOPED_ARENA(arena);
  return find_holder(&arena, inet_address) != NULL;
}

NATIVE_NOTHING(OWNER, "init");
NATIVE(OWNER, "getAll", "()[" INTERFACE_TYPE, get_all, 0);
NATIVE(OWNER, "getByName0", "(" STRING_TYPE ")" INTERFACE_TYPE, get_by_name, 0);
NATIVE(OWNER, "getByIndex0", "(I)" INTERFACE_TYPE, get_by_index, 0);
NATIVE(OWNER, "getByInetAddress0", "(" INET_TYPE ")" INTERFACE_TYPE, get_by_address, 0);
NATIVE(OWNER, "boundInetAddress0", "(" INET_TYPE ")Z", is_bound, 0);

static struct ifreq query(Object *name, unsigned long request) {
  SCOPED_ARENA(arena);
  struct ifreq answer = {0};
  strncpy(answer.ifr_name, platform_text(&arena, name), sizeof answer.ifr_name - 1);
  int fd = check_socket(socket(ipv6_available() ? AF_INET6 : AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  int result = ioctl(fd, request, &answer);
  close(fd);
  check_call(result, SOCKET_EXCEPTION);
  return answer;
}

static bool has_flags(Object *name, int flags) { return (query(name, SIOCGIFFLAGS).ifr_flags & flags) == flags; }
static jboolean is_up(Object *name, jint) { return has_flags(name, IFF_UP | IFF_RUNNING); }
static jboolean is_loopback(Object *name, jint) { return has_flags(name, IFF_LOOPBACK); }
static jboolean is_point_to_point(Object *name, jint) { return has_flags(name, IFF_POINTOPOINT); }
static jboolean supports_multicast(Object *name, jint) { return has_flags(name, IFF_MULTICAST); }
static jint transmission_unit(Object *name, jint) { return query(name, SIOCGIFMTU).ifr_mtu; }

static ByteArray *hardware_address(ByteArray *, Object *name, jint) {
  struct ifreq answer = query(name, SIOCGIFHWADDR);
  const char *bytes = answer.ifr_hwaddr.sa_data;
  return count_bits(bytes, IFHWADDRLEN) ? byte_array_new(bytes, IFHWADDRLEN) : NULL;
}

NATIVE(OWNER, "isUp0", "(" STRING_TYPE "I)Z", is_up, 0);
NATIVE(OWNER, "isLoopback0", "(" STRING_TYPE "I)Z", is_loopback, 0);
NATIVE(OWNER, "isP2P0", "(" STRING_TYPE "I)Z", is_point_to_point, 0);
NATIVE(OWNER, "supportsMulticast0", "(" STRING_TYPE "I)Z", supports_multicast, 0);
NATIVE(OWNER, "getMTU0", "(" STRING_TYPE "I)I", transmission_unit, 0);
NATIVE(OWNER, "getMacAddr0", "([B" STRING_TYPE "I)[B", hardware_address, 0);
