"""Web servers on a private Hetzner Cloud network, behind a load balancer that ends TLS.

The provider reads its token from HCLOUD_TOKEN. The certificate needs the domain's DNS zone at Hetzner.
"""

from cloudres_cdktf import App, Construct, TerraformOutput, TerraformStack, TerraformVariable
from cloudres_cdktf.providers.hcloud.firewall import Firewall
from cloudres_cdktf.providers.hcloud.firewall_attachment import FirewallAttachment
from cloudres_cdktf.providers.hcloud.load_balancer import LoadBalancer
from cloudres_cdktf.providers.hcloud.load_balancer_network import LoadBalancerNetwork
from cloudres_cdktf.providers.hcloud.load_balancer_service import LoadBalancerService
from cloudres_cdktf.providers.hcloud.load_balancer_target import LoadBalancerTarget
from cloudres_cdktf.providers.hcloud.managed_certificate import ManagedCertificate
from cloudres_cdktf.providers.hcloud.network import Network
from cloudres_cdktf.providers.hcloud.network_subnet import NetworkSubnet
from cloudres_cdktf.providers.hcloud.provider import HcloudProvider
from cloudres_cdktf.providers.hcloud.server import Server

LABELS = {"tier": "web"}
CLOUD_INIT = """#cloud-config
packages: [nginx]
"""


class WebTier(TerraformStack):
    def __init__(self, scope: Construct, id: str, *, locations: list[str]) -> None:
        super().__init__(scope, id)
        HcloudProvider(self, "hcloud")
        domain = TerraformVariable(self, "domain", type="string", default="www.example.com")

        network = Network(self, "network", name="web", ip_range="10.0.0.0/16")
        subnet = NetworkSubnet(
            self,
            "subnet",
            network_id=network.id,
            type="cloud",
            network_zone="eu-central",
            ip_range="10.0.1.0/24",
        )

        servers = {
            location: Server(
                self,
                f"web_{location}",
                name=f"web-{location}",
                server_type="cx23",
                image="debian-13",
                location=location,
                user_data=CLOUD_INIT,
                labels=LABELS,
                network=[{"subnet_id": subnet.id}],
            )
            for location in locations
        }

        # Firewalls filter the public interface only, so the load balancer still reaches port 80.
        firewall = Firewall(
            self,
            "firewall",
            name="web",
            rule=[{"direction": "in", "protocol": "icmp", "source_ips": ["0.0.0.0/0", "::/0"]}],
        )
        FirewallAttachment(
            self,
            "firewall_attachment",
            firewall_id=firewall.id,
            server_ids=[server.id for server in servers.values()],
        )

        balancer = LoadBalancer(
            self,
            "balancer",
            name="web",
            load_balancer_type="lb11",
            network_zone="eu-central",
            algorithm={"type": "least_connections"},
            labels=LABELS,
        )
        attachment = LoadBalancerNetwork(
            self, "balancer_network", load_balancer_id=balancer.id, subnet_id=subnet.id
        )
        for location, server in servers.items():
            LoadBalancerTarget(
                self,
                f"target_{location}",
                load_balancer_id=balancer.id,
                type="server",
                server_id=server.id,
                use_private_ip=True,
                depends_on=[attachment],  # A private target fails until the balancer is on the network.
            )

        certificate = ManagedCertificate(self, "certificate", name="web", domain_names=[domain.string_value])
        LoadBalancerService(
            self,
            "https",
            load_balancer_id=balancer.id,
            protocol="https",
            destination_port=80,
            http={"certificates": [certificate.id], "redirect_http": True},
            health_check={
                "protocol": "http",
                "port": 80,
                "interval": 10,
                "timeout": 5,
                "retries": 3,
                "http": {"path": "/", "status_codes": ["2??"]},
            },
        )
        # A tcp service passes TLS through, so the servers can check client certificates themselves.
        LoadBalancerService(
            self,
            "passthrough",
            load_balancer_id=balancer.id,
            protocol="tcp",
            listen_port=8443,
            destination_port=8443,
        )

        TerraformOutput(self, "public_ip", value=balancer.ipv4)
        TerraformOutput(self, "private_ip", value=attachment.ip)


app = App()
WebTier(app, "web", locations=["fsn1", "nbg1"])
app.synth()
